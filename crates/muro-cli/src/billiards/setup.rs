//! Turns a shot file into a table and balls, with errors that name the key, the line and the ball.

use muro_billiards::{Ball, CushionModel, DVec2, Error, Game, MotionModel, Physics, Simulator, Strike, Table};
use muro_scene::document::{Document, DocumentError};

use super::file::{PhysicsKeys, ShotFile, StrikeKeys, TableKeys};

const GAMES: [(&str, Game); 4] = [
    ("eight_ball", Game::EightBall),
    ("nine_ball", Game::NineBall),
    ("snooker", Game::Snooker),
    ("carom", Game::Carom),
];
const MOTIONS: [(&str, MotionModel); 2] = [("spin", MotionModel::Spin), ("simple", MotionModel::Simple)];
const CUSHIONS: [(&str, CushionModel); 2] = [("mirror", CushionModel::Mirror), ("han", CushionModel::Han)];

/// Of balls, of corners and of holes. Checking them takes time by the square of their number.
const MOST: usize = 2000;

/// A shot that is ready to play.
pub struct Setup {
    pub simulator: Simulator,
    pub balls: Vec<Ball>,
    pub names: Vec<String>,
}

impl Setup {
    pub fn read(document: &Document) -> Result<Self, DocumentError> {
        let file: ShotFile = document.parse()?;
        let corners = file.table.outline.as_ref().map_or(0, Vec::len);
        let counts = [("ball", file.ball.len()), ("table.outline", corners), ("table.hole", file.table.hole.len())];
        if let Some((key, count)) = counts.into_iter().find(|&(_, count)| count > MOST) {
            return Err(document.error_at(key, format!("has {count} entries; the limit is {MOST}")));
        }
        let game = choose(document, "game", &file.game, &GAMES)?;
        let physics = physics(document, &file.physics, game)?;
        let table = table(document, &file.table, game, physics.radius)?;
        let mut simulator = Simulator::new(table, physics).map_err(|error| within(document, "physics", error))?;
        if let Some(seconds) = file.time_limit {
            simulator = simulator.with_time_limit(seconds).map_err(|error| document.error_at("time_limit", error))?;
        }

        let mut setup = Self { simulator, balls: Vec::new(), names: Vec::new() };
        if let Some(rack) = &file.rack {
            let game = game.ok_or_else(|| document.error_at("rack", "needs a `game`"))?;
            setup.names = game.ball_names().iter().map(|&name| name.to_owned()).collect();
            setup.balls = setup.simulator.rack(game, rack.gap, rack.seed).map_err(|error| match error {
                Error::OutOfRange { .. } => within(document, "rack", error),
                _ => document.error_at("rack", "does not fit on this table"),
            })?;
        }
        setup.place_balls(document, &file)?;
        if let Some(strike) = &file.strike {
            setup.strike(document, strike)?;
        }
        setup.simulator.check(&setup.balls).map_err(|error| setup.explain(document, &file, error))?;
        Ok(setup)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }

    /// Takes the balls in the order of their names, so that their order in the file changes nothing.
    fn place_balls(&mut self, document: &Document, file: &ShotFile) -> Result<(), DocumentError> {
        let mut listed: Vec<_> = file.ball.iter().enumerate().collect();
        listed.sort_by_key(|(_, ball)| (ball.name.len(), &ball.name));
        if let Some([_, (index, ball)]) = listed.windows(2).find(|pair| pair[0].1.name == pair[1].1.name) {
            let message = format!("there is already a ball named {:?}", ball.name);
            return Err(document.error_at(&format!("ball[{index}].name"), message));
        }
        for (_, keys) in listed {
            let ball = Ball::at(keys.position.0.into())
                .with_velocity(keys.velocity.map_or(DVec2::ZERO, |velocity| velocity.0.into()))
                .with_spin(keys.spin.map_or([0.0; 3], |spin| spin.0).into());
            if let Some(racked) = self.index_of(&keys.name) {
                self.balls[racked] = ball;
            } else {
                self.balls.push(ball);
                self.names.push(keys.name.clone());
            }
        }
        if self.balls.is_empty() {
            return Err(document.error_at("ball", "the shot has no balls: list some, or add a `rack`"));
        }
        Ok(())
    }

    fn strike(&mut self, document: &Document, keys: &StrikeKeys) -> Result<(), DocumentError> {
        let find = |key, name: &str| {
            self.index_of(name).ok_or_else(|| document.error_at(key, format!("there is no ball named {name:?}")))
        };
        let cue = find("strike.ball", keys.ball.as_deref().unwrap_or("cue"))?;
        let direction = match (keys.direction, &keys.at) {
            (Some(direction), None) => direction.0.into(),
            (None, Some(name)) => self.balls[find("strike.at", name)?].position - self.balls[cue].position,
            _ => return Err(document.error_at("strike", "needs either `direction` or `at`, and not both")),
        };
        if !(0.0..=90.0).contains(&keys.elevation) {
            return Err(document.error_at("strike.elevation", "must be from 0 to 90 degrees"));
        }
        let [side, height] = keys.offset.map_or([0.0; 2], |offset| offset.0);
        let strike = Strike::new(keys.speed, direction).with_offset(side, height);
        let strike = strike.with_elevation(keys.elevation.to_radians());
        let strike = keys.cue_mass.map_or(strike, |mass| strike.with_cue_mass(mass));
        let strike = keys.tip_restitution.map_or(strike, |restitution| strike.with_tip_restitution(restitution));
        self.balls[cue] =
            self.simulator.strike(self.balls[cue], strike).map_err(|error| within(document, "strike", error))?;
        Ok(())
    }

    /// Says what is wrong with the balls by their names, at the line of the one listed last.
    fn explain(&self, document: &Document, file: &ShotFile, error: Error) -> DocumentError {
        let (min, max) = self.simulator.table().bounds();
        let radius = self.simulator.physics().radius;
        let (first, second, problem) = match error {
            Error::BallsOverlap { first, second, depth } => {
                let (other, diameter) = (&self.names[first], 2.0 * radius);
                let problem = format!("overlaps {other:?} by {}: centres must be {diameter} m apart", length(depth));
                (first, second, problem)
            }
            Error::OffTable { ball } => (ball, ball, format!("is off the table, which lies within {min} and {max}")),
            Error::InCushion { ball, depth } => {
                (ball, ball, format!("is {} into a cushion: its centre must be {radius} m away", length(depth)))
            }
            Error::InPocket { ball, pocket } => (ball, ball, format!("is in pocket {pocket}")),
            Error::BadBall { ball, reason } => (ball, ball, reason.to_owned()),
            _ => return document.error_at("ball", error),
        };
        let listed = file.ball.iter().rposition(|ball| [first, second].iter().any(|&it| self.names[it] == ball.name));
        let key = listed.map_or("strike".to_owned(), |index| format!("ball[{index}]"));
        document.error_at(&key, format!("ball {:?} {problem}", self.names[second]))
    }
}

fn length(metres: f64) -> String {
    if metres >= 1e-5 { format!("{:.2} mm", metres * 1e3) } else { format!("{metres:.1e} m") }
}

/// A library error about a section of the file, at the key that it names if there is one.
fn within(document: &Document, section: &str, error: Error) -> DocumentError {
    match error {
        Error::OutOfRange { name, value, min, max } if !name.contains(' ') => {
            document.error_at(&format!("{section}.{name}"), format!("must be from {min} to {max}, not {value}"))
        }
        _ => document.error_at(section, error),
    }
}

fn choose<T: Copy>(
    document: &Document,
    key: &str,
    word: &Option<String>,
    choices: &[(&str, T)],
) -> Result<Option<T>, DocumentError> {
    let Some(word) = word else { return Ok(None) };
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(word));
    found.map(|&(_, choice)| Some(choice)).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("{name:?}")).collect();
        document.error_at(key, format!("must be one of {}, not {word:?}", names.join(", ")))
    })
}

fn physics(document: &Document, keys: &PhysicsKeys, game: Option<Game>) -> Result<Physics, DocumentError> {
    let mut physics = game.map_or_else(Physics::pool, Game::physics);
    physics.motion = choose(document, "physics.motion", &keys.motion, &MOTIONS)?.unwrap_or(physics.motion);
    physics.cushion = choose(document, "physics.cushion", &keys.cushion, &CUSHIONS)?.unwrap_or(physics.cushion);
    physics.cushion_height = keys.cushion_height;
    for (field, given) in [
        (&mut physics.radius, keys.radius),
        (&mut physics.mass, keys.mass),
        (&mut physics.gravity, keys.gravity),
        (&mut physics.sliding_friction, keys.sliding_friction),
        (&mut physics.rolling_friction, keys.rolling_friction),
        (&mut physics.spinning_friction, keys.spinning_friction),
        (&mut physics.ball_restitution, keys.ball_restitution),
        (&mut physics.ball_friction, keys.ball_friction),
        (&mut physics.cushion_restitution, keys.cushion_restitution),
        (&mut physics.cushion_friction, keys.cushion_friction),
    ] {
        *field = given.unwrap_or(*field);
    }
    // The pockets are sized by the radius, so a bad radius must not first show as a bad table.
    Simulator::new(Game::Carom.table(), physics).map_err(|error| within(document, "physics", error))?;
    Ok(physics)
}

fn table(document: &Document, keys: &TableKeys, game: Option<Game>, radius: f64) -> Result<Table, DocumentError> {
    let table = if let Some(outline) = &keys.outline {
        if keys.size.is_some() || keys.pockets == Some(true) {
            return Err(document.error_at("table.outline", "goes with `hole`, not with `size` or `pockets`"));
        }
        let corners: Vec<DVec2> = outline.iter().map(|corner| corner.0.into()).collect();
        Table::polygon(&corners, keys.jaw_radius.unwrap_or(0.0))
    } else {
        let size = keys.size.map(|size| size.0.into()).or(game.map(Game::size));
        let size = size.ok_or_else(|| document.error_at("table", "needs a `size`, an `outline` or a `game`"))?;
        let pocketed_game = game.filter(|game| game.pocket_cut().is_some());
        let model = pocketed_game.unwrap_or(Game::EightBall);
        match model.pocket_cut().filter(|_| keys.pockets.unwrap_or(pocketed_game.is_some())) {
            Some(cut) => {
                let mut cut = cut.scaled(radius / model.physics().radius);
                cut.jaw_radius = keys.jaw_radius.unwrap_or(cut.jaw_radius);
                Table::pocketed(size, cut)
            }
            None => Table::rectangle(size),
        }
    };
    let table = table.map_err(|error| within(document, "table", error))?;
    keys.hole.iter().enumerate().try_fold(table, |table, (index, hole)| {
        let table = table.with_pocket(hole.position.0.into(), hole.radius);
        table.map_err(|error| document.error_at(&format!("table.hole[{index}]"), error))
    })
}
