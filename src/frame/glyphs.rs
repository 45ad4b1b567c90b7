//! The two alphabets. The ASCII one replaces the body too: the blocks mix narrow and ambiguous
//! widths, and look lopsided in CJK terminals.

pub struct Glyphs {
    pub healthy_head: &'static str,
    pub worn_head: &'static str,
    pub dead_head: &'static str,
    pub sides: [char; 2],
    /// A rest, then notes with one, two and three strokes.
    pub notes: [char; 4],
    pub separator: &'static str,
    pub speech: char,
    pub cross: char,
    /// The bars of a sparkline, from nothing to the tallest.
    pub bars: [char; 9],
}

impl Glyphs {
    pub fn of(ascii: bool) -> &'static Self {
        if ascii { &ASCII } else { &UNICODE }
    }
}

static UNICODE: Glyphs = Glyphs {
    healthy_head: "▗███▖",
    worn_head: "▗▓▓▓▖",
    dead_head: "▗░░░▖",
    sides: ['▐', '▌'],
    notes: ['·', '♪', '♫', '♬'],
    separator: " · ",
    speech: '⌐',
    cross: '✕',
    bars: ['·', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'],
};

static ASCII: Glyphs = Glyphs {
    healthy_head: ",###.",
    worn_head: ",===.",
    dead_head: ",---.",
    sides: ['(', ')'],
    // tmux would take a `#` in its status bar for a format.
    notes: ['.', '*', '%', '&'],
    separator: " | ",
    speech: '-',
    cross: 'x',
    bars: ['.', '_', ':', '-', '=', '+', '*', '%', '#'],
};
