//! The boxes' share of the state hash.

use super::animation::{Animation, Keyframe, Timeline};
use super::{Attached, Deed, HitRules, Hitboxes, Mark};
use crate::base::HitboxId;
use muro_geometry::Dim;
use muro_geometry::raw::Digest;

impl<D: Dim> Hitboxes<D> {
    pub fn digest(&self) -> Digest {
        let Self { list, next_numbers, marks: _, forgotten: _ } = self;
        let next_ids = next_numbers.iter().map(|&(body, number)| with_id(Digest::NEW, HitboxId { body, number }));
        Digest::NEW.set(list.iter().map(of_box)).set(next_ids).set(self.live_marks().map(of_mark))
    }
}

fn with_id(digest: Digest, HitboxId { body, number }: HitboxId) -> Digest {
    digest.word(body.0).word(number.into())
}

fn with_key<D: Dim>(digest: Digest, Keyframe { time, pose, scale }: &Keyframe<D>) -> Digest {
    digest.number(*time).pose(pose).number(*scale)
}

fn of_box<D: Dim>(own: &Attached<D>) -> Digest {
    let &Attached { id, ref shape, rules, ref timeline, started, head_start, active, user_data: _ } = own;
    let HitRules { role, team, owner, clashes, stops_on_clash, blocked_by } = rules;
    let digest = with_id(Digest::NEW, id).word(shape.digest()).word(started).word(role as u64).word(blocked_by);
    let digest = digest.word(team.map_or(u64::MAX, u64::from)).word(owner.unwrap_or(id.body).0);
    let digest = digest.flags([active, clashes, stops_on_clash]);
    let digest = if head_start == 0.0 { digest } else { digest.number(head_start) };
    match timeline {
        Timeline::Posed(keys) => keys.iter().fold(digest.word(0), with_key),
        Timeline::Played(Animation { keys, windows, period }) => {
            let digest = keys.iter().fold(digest.word(keys.len() as u64), with_key).optional(*period);
            windows.iter().fold(digest, |digest, &[from, to]| digest.number(from).number(to))
        }
    }
}

fn of_mark(&Mark { hitbox, swing, deed }: &Mark) -> Digest {
    let digest = with_id(Digest::NEW, hitbox).word(swing);
    match deed {
        Deed::Stopped => digest.word(0),
        Deed::Clashed(other) => with_id(digest.word(1), other),
        Deed::Hit(body) => digest.word(2).word(body.0),
    }
}
