//! How the flock flies: Reynolds' three rules, with a limited rate of turn. Neighbours are summed
//! over the cells of a grid, so a bird costs the same however many others crowd round it.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::vector::Vector;

/// Distances are in dots and times in frames, for a sky 96 dots high; they scale with the sky.
const USUAL_SKY: f32 = 96.0;
const SPEED: f32 = 2.0;
const MAX_TURN: f32 = 0.17;
const SIGHT: f32 = 7.0;
const ELBOW_ROOM: f32 = 2.5;
const FEAR: f32 = 16.0;

const ALIGNMENT: f32 = 0.55;
const COHESION: f32 = 0.006;
const SEPARATION: f32 = 0.07;
/// The share of the flock that a bird is content to have in sight.
const COMFORT: f32 = 0.16;
const HOMING: f32 = 0.11;

#[derive(Clone, Copy, Default)]
struct Bird {
    at: Vector,
    heading: Vector,
}

pub struct Flock {
    birds: Vec<Bird>,
    hawks: Vec<Bird>,
    rng: Pcg32,
    age: u32,
}

/// How many birds are in a cell, and the sums of their places and headings.
#[derive(Clone, Copy, Default)]
struct Sum {
    count: f32,
    of: Bird,
}

struct Grid {
    cell: f32,
    columns: usize,
    sums: Vec<Sum>,
}

impl Bird {
    /// Makes a hawk, which starts further off the sky the later it is.
    fn hawk(index: usize) -> Self {
        Self { at: Vector::new(-20.0 * index as f32, 0.0), heading: Vector::new(1.0, 0.0) }
    }

    /// Lists the dots of a hawk, which is a larger mark with its wings swept back.
    fn wings(self) -> impl Iterator<Item = Vector> {
        let Self { at, heading } = self;
        let sideways = Vector::new(-heading.y, heading.x);
        (-3..=3).map(move |step: i8| at + sideways * step.into() - heading * step.abs().into())
    }
}

impl Flock {
    pub fn new(seed: u64, hawks: usize) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        Self {
            birds: Vec::new(),
            hawks: (0..hawks).map(Bird::hawk).collect(),
            age: rng.random_range(0..10_000),
            rng,
        }
    }

    /// Lists the dots of every bird and hawk.
    pub fn dots(&self) -> impl Iterator<Item = Vector> {
        let hawks = self.hawks.iter().flat_map(|hawk| hawk.wings());
        self.birds.iter().map(|bird| bird.at).chain(hawks)
    }

    /// Moves `count` birds, at least one, on by a frame. If there are perches, each flies to its
    /// own.
    pub fn fly(&mut self, sky: Vector, count: usize, perches: &[Vector]) {
        let scale = ((sky.x * sky.y / 160.0 / USUAL_SKY).sqrt()).max(0.2);
        self.age += 1;
        self.birds.truncate(count);
        while self.birds.len() < count {
            self.add_bird(sky);
        }
        self.move_birds(sky, scale, perches);
        self.move_hawks(scale);
    }

    fn add_bird(&mut self, sky: Vector) {
        let x = (0.3 + self.random_spread()) * sky.x;
        let y = (0.5 + self.random_spread()) * sky.y;
        let heading = Vector::new(1.0, self.rng.random_range(-0.6..0.6)).unit();
        self.birds.push(Bird { at: Vector::new(x, y), heading });
    }

    /// Draws a small share of the sky, which is most often near zero.
    fn random_spread(&mut self) -> f32 {
        self.rng.random_range(-0.12..0.12) + self.rng.random_range(-0.12..0.12)
    }

    fn move_birds(&mut self, sky: Vector, scale: f32, perches: &[Vector]) {
        let count = self.birds.len();
        let roosts: [Vector; 32] = std::array::from_fn(|lag| self.roost(sky, 0.055 * lag as f32));
        let near = Grid::of(&self.birds, sky, ELBOW_ROOM * scale);
        let around = Grid::of(&self.birds, sky, SIGHT * scale).blurred();
        for (index, bird) in self.birds.iter_mut().enumerate() {
            let mut from_hawks = self.hawks.iter().map(|hawk| bird.at - hawk.at);
            let fright = from_hawks.find(|away| away.length() < FEAR * scale);
            if let (Some(&perch), None) = (perches.get(index), fright) {
                let way = perch - bird.at;
                bird.heading = way.unit();
                bird.at = bird.at + way.unit() * way.length().min(2.0 * SPEED * scale);
                continue;
            }
            let (neighbours, company) = around.mean_at(bird.at);
            let (nearest, _) = near.mean_at(bird.at);
            let crush = (company / (COMFORT * count as f32)).min(4.0);
            let elbow = ((bird.at - neighbours.at).unit() + (bird.at - nearest.at).unit() * 0.6)
                * (SEPARATION * crush);
            let home = roosts[index % roosts.len()] - bird.at;
            let wish = neighbours.heading * ALIGNMENT
                + (neighbours.at - bird.at) * (COHESION / scale)
                + elbow
                + home.unit() * (HOMING * (0.3 + home.length() / (45.0 * scale)))
                + overshoot(bird.at, sky) * (0.03 / scale)
                + fright.map_or(Vector::default(), |away| away.unit() * 2.0);
            bird.heading =
                bird.heading.turned(wish, if fright.is_some() { 3.0 * MAX_TURN } else { MAX_TURN });
            // Stragglers hurry and leaders ease off, which is what makes the flock bunch and stretch.
            let haste = 1.0 + 0.25 * (home.unit() + bird.heading).length() - 0.3
                + 0.02 * (index % 9) as f32;
            // A turn alone is too slow to make room, so a crowded bird also slips sideways.
            bird.at = bird.at + (bird.heading * haste + elbow) * (SPEED * scale);
        }
    }

    fn move_hawks(&mut self, scale: f32) {
        let count = self.birds.len();
        for (index, hawk) in self.hawks.iter_mut().enumerate() {
            let prey = self.birds[(index * 97 + self.age as usize / 60) % count].at;
            hawk.heading = hawk.heading.turned((prey - hawk.at).unit(), 0.6 * MAX_TURN);
            hawk.at = hawk.at + hawk.heading * (1.3 * SPEED * scale);
        }
    }

    /// Gives the wandering point that the birds follow. Each is some way behind it, so the flock
    /// streams and folds.
    fn roost(&self, sky: Vector, phase: f32) -> Vector {
        let time = (self.age % 1_000_000) as f32;
        Vector::new(
            sky.x * (0.5 + 0.3 * libm::sinf(time * 0.031 + phase)),
            sky.y * (0.47 + 0.22 * libm::sinf(time * 0.047 + 1.7 * phase)),
        )
    }
}

/// Gives the way back from beyond the sky's margin.
fn overshoot(at: Vector, sky: Vector) -> Vector {
    Vector::new(at.x.clamp(0.12 * sky.x, 0.88 * sky.x), at.y.clamp(0.2 * sky.y, 0.8 * sky.y)) - at
}

impl Grid {
    fn of(birds: &[Bird], sky: Vector, cell: f32) -> Self {
        let columns = (sky.x / cell) as usize + 1;
        let rows = (sky.y / cell) as usize + 1;
        let mut grid = Self { cell, columns, sums: vec![Sum::default(); columns * rows] };
        for &bird in birds {
            let index = grid.index(bird.at);
            grid.sums[index].add(Sum { count: 1.0, of: bird });
        }
        grid
    }

    /// Adds to each cell the eight around it.
    fn blurred(self) -> Self {
        let rows = self.sums.len() / self.columns;
        let mut sums = self.sums.clone();
        for (index, sum) in sums.iter_mut().enumerate() {
            let x = index % self.columns;
            let y = index / self.columns;
            for row in y.saturating_sub(1)..rows.min(y + 2) {
                for column in x.saturating_sub(1)..self.columns.min(x + 2) {
                    if column != x || row != y {
                        sum.add(self.sums[row * self.columns + column]);
                    }
                }
            }
        }
        Self { sums, ..self }
    }

    /// Gives the mean of the birds in the cell at this place, and how many they are.
    fn mean_at(&self, at: Vector) -> (Bird, f32) {
        let Sum { count, of } = self.sums[self.index(at)];
        (Bird { at: of.at * (1.0 / count), heading: of.heading * (1.0 / count) }, count)
    }

    fn index(&self, at: Vector) -> usize {
        let row = ((at.y / self.cell) as usize).min(self.sums.len() / self.columns - 1);
        row * self.columns + ((at.x / self.cell) as usize).min(self.columns - 1)
    }
}

impl Sum {
    fn add(&mut self, other: Self) {
        self.count += other.count;
        self.of =
            Bird { at: self.of.at + other.of.at, heading: self.of.heading + other.of.heading };
    }
}
