//! Warns of the verdicts that the map's author may not have meant.

use super::draft::LayerDraft;
use super::names::{GROUND_WORDS, has_word};
use super::solidity::{Verdict, Verdicts, by_default, has_collision_layer};
use super::{LayerKind, Reason};
use crate::warning::listed;
use crate::{Convention, Loader, Warning, WarningKind};

const CONVENTIONS: [(Convention, &str); 3] = [
    (Convention::Collision, "beside a collision layer, other tile layers may be only its picture"),
    (Convention::Walkable, "properties such as `walkable` and `blocked` are not followed"),
    (Convention::Tags, "the enum tags of tiles are not followed"),
];

pub(super) fn find(layers: &[LayerDraft], verdicts: &Verdicts, options: &Loader) -> Vec<Warning> {
    let all = || layers.iter().zip(verdicts);
    let layers_with = |test: &dyn Fn(&LayerDraft, &[Verdict]) -> bool| {
        listed(all().filter(|(layer, verdicts)| test(layer, verdicts)).map(|(layer, _)| layer.path.join("/")))
    };
    let mut warnings = Vec::new();
    let elsewhere = all().filter(|(_, verdicts)| verdicts.iter().any(|own| own.reason == Reason::Elsewhere));
    warnings.extend(listed(elsewhere.filter_map(|(layer, _)| layer.level.as_ref())).map(|names| {
        WarningKind::Guess.warning(format!(
            "levels in another world or at another depth are passable ({names}): pick those to load with the option `levels`"
        ))
    }));
    if !options.solid.is_empty() {
        return warnings;
    }
    let mut guessed = |names: Option<String>, what: &str, advice: &str| {
        warnings.extend(names.map(|names| WarningKind::Guess.warning(format!("{what} ({names}): {advice}"))));
    };
    guessed(
        layers_with(&|_, verdicts| verdicts.iter().any(|own| own.reason == Reason::Guess)),
        "nothing is marked as solid, so the likeliest layers were taken by guess",
        "choose with the option `solid`",
    );
    let is_only_ground = |layer: &LayerDraft, verdicts: &[Verdict]| {
        layer.kind != LayerKind::Art
            && layer.grid.as_ref().is_some_and(|grid| !grid.cells.is_empty())
            && layer.names().any(|name| has_word(name, GROUND_WORDS))
            && verdicts.iter().all(|own| own.reason == Reason::Unmarked)
    };
    guessed(
        layers_with(&is_only_ground).filter(|_| !has_collision_layer(layers, verdicts)),
        "the ground is taken to be seen from above, and so is passable",
        "name it in the option `also_solid` if it is seen from the side, or else in `ignore`",
    );
    for (solid, what) in [(true, "solid"), (false, "passable")] {
        let contested = all().flat_map(|(layer, verdicts)| {
            let items = layer.items().zip(verdicts).filter(|(_, own)| own.is_contested && own.solid == solid);
            items.map(|((_, item), _)| {
                let own = [&item.name, &item.class].into_iter().find(|name| !name.is_empty());
                layer.path.iter().chain(own).map(String::as_str).collect::<Vec<_>>().join("/")
            })
        });
        let what = format!("names that suggest both solid and passable were taken as {what}");
        guessed(listed(contested), &what, "choose with the option `also_solid` or `ignore`");
    }
    for (convention, signs) in CONVENTIONS.into_iter().filter(|(convention, _)| !options.follows(*convention)) {
        let followed = by_default(layers, &[&options.follow[..], &[convention]].concat());
        let changed = all().zip(&followed).filter(|((_, now), then)| {
            now.iter().zip(*then).any(|(now, then)| now.reason != Reason::Chosen && now.solid != then.solid)
        });
        let changed = listed(changed.map(|((layer, _), _)| layer.path.join("/")));
        warnings.extend(changed.map(|changed| convention.unfollowed(signs, &changed)));
    }
    warnings
}
