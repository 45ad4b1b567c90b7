//! What the linter knows of each language. Words are as it sees them: lower case, and parted by
//! a space wherever there was anything but a letter or a digit.

pub struct Language {
    pub advice: &'static [&'static str],
    pub second_person: &'static [&'static str],
    /// The marks that take a space before them.
    pub spaced_marks: &'static [char],
}

impl Language {
    /// Gives the rules for a folder. One of an unknown language is held to the English rules.
    pub fn of(folder: &str) -> &'static Self {
        match without_region(folder) {
            "it" => &ITALIAN,
            "fr" => &FRENCH,
            _ => &ENGLISH,
        }
    }
}

/// Gives the language alone, such as `it` for `it_it.utf-8`.
pub fn without_region(name: &str) -> &str {
    name.split(['.', '@', '_', '-']).next().unwrap_or_default()
}

static ENGLISH: Language = Language {
    advice: &["should", "shouldn", "must", "you need", "take a break", "remember to", "try to"],
    second_person: &["you", "your", "yours", "yourself"],
    spaced_marks: &[],
};

#[rustfmt::skip]
static ITALIAN: Language = Language {
    advice: &[
        "dovresti", "dovreste", "devi", "dovete", "bisogna", "hai bisogno", "ti conviene",
        "ricordati", "ricorda di", "prova a", "cerca di", "fai una pausa", "prenditi", "riposati",
    ],
    second_person: &[
        "tu", "te", "ti", "tuo", "tua", "tuoi", "tue", "voi", "vostro", "vostra", "vostri", "vostre",
    ],
    spaced_marks: &[],
};

#[rustfmt::skip]
static FRENCH: Language = Language {
    advice: &[
        "devriez", "devrais", "devez", "tu dois", "il faut", "il faudrait", "pensez à", "essayez",
        "essaie de", "n oubliez pas", "n oublie pas", "faites une pause", "fais une pause",
        "reposez vous", "repose toi",
    ],
    second_person: &["vous", "votre", "vos", "tu", "toi", "te", "ton", "ta", "tes"],
    spaced_marks: &['?', ':', ';', '»'],
};
