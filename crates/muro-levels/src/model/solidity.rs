//! Chooses which parts of a model are solid, and warns where a convention would choose otherwise.

use super::conventions::{self, Reading};
use super::draft::{ModelDraft, Role};
use crate::error::Result;
use crate::selection::{Choices, Picked};
use crate::warning::listed;
use crate::{Loader, Reason, Warning};

#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub solid: bool,
    /// Whether its convex hull takes its place.
    pub as_hull: bool,
    pub reason: Reason,
}

/// A verdict for each part.
pub(super) fn choose(model: &ModelDraft, options: &Loader) -> Result<(Vec<Verdict>, Vec<Warning>)> {
    let (readings, picks) = (conventions::read(model), picks(model, options)?);
    let judge = |index: usize, also: Option<&Reading>| {
        let followed = readings.iter().filter(|own| {
            options.follows(own.convention) || also.is_some_and(|also| also.convention == own.convention)
        });
        // What a convention says of this very part beats what another says of all the parts that it does not mark.
        let said = followed.clone().find_map(|own| own.verdicts[index]);
        let passable = Verdict { solid: false, as_hull: false, reason: Reason::Convention };
        let by_default = said.unwrap_or(match model.parts[index].role {
            Role::Mesh if followed.clone().any(|own| own.is_exclusive) => passable,
            Role::Mesh => Verdict { solid: true, reason: Reason::Unmarked, ..passable },
            role => Verdict { solid: role != Role::NoWall, reason: Reason::Physics, ..passable },
        });
        match picks[index] {
            Picked { ignored: true, .. } => Verdict { reason: Reason::Chosen, ..passable },
            Picked { solid: true, .. } => Verdict { solid: true, reason: Reason::Chosen, ..by_default },
            _ if options.solid.is_empty() => by_default,
            _ => Verdict { reason: Reason::Chosen, ..passable },
        }
    };
    let verdicts: Vec<_> = (0..model.parts.len()).map(|index| judge(index, None)).collect();
    let mut warnings = Vec::new();
    for reading in &readings {
        let changed = verdicts.iter().enumerate().filter(|&(index, now)| {
            let then = judge(index, Some(reading));
            now.reason != Reason::Chosen && (then.solid, then.as_hull) != (now.solid, now.as_hull)
        });
        let changed = listed(changed.map(|(index, _)| &model.parts[index].name));
        warnings.extend(changed.map(|changed| reading.convention.unfollowed(&reading.signs, &changed)));
        warnings.extend(reading.shortfall.clone().filter(|_| options.follows(reading.convention)));
    }
    Ok((verdicts, warnings))
}

/// Which options name each part, or a group that holds it.
fn picks(model: &ModelDraft, options: &Loader) -> Result<Vec<Picked>> {
    let (mut choices, mut groups) = (Choices::new(options), Vec::<Picked>::new());
    for group in &model.groups {
        groups.push(choices.pick(&group.names, group.parent.map(|parent| groups[parent]).unwrap_or_default()));
    }
    let picks =
        model.parts.iter().map(|part| choices.pick(&[&part.mesh, &part.material], groups[part.group])).collect();
    choices.finish().map(|()| picks)
}
