//! Positions to text, in the names that people use.

use super::land_string;
use crate::rules::heap::HeapGame;
use crate::rules::sprouts::{Family, MAX_SPOTS, key};
use crate::rules::{Component, Position};

/// Text that parses to the same game. Empty components are left out.
pub(crate) fn spelled(position: &Position) -> String {
    let parts = position.components.iter().filter(|part| !part.is_empty());
    parts.map(component).reduce(|sum, part| sum + "+" + &part).unwrap_or_else(|| "*0".into())
}

fn component(component: &Component) -> String {
    match component {
        Component::Nim(size) => format!("*{size}"),
        Component::Heap(game, size) if *game == HeapGame::kayles() => format!("T{size}"),
        Component::Heap(game, size) => format!("{game}:{size}"),
        Component::Land(land) => {
            // A named land is at most two moves, and so two lives, from its start.
            let spots = key::lives(land).div_ceil(3).min(MAX_SPOTS) as u8;
            let mut names = Family::ALL.into_iter().flat_map(|family| family.members(spots));
            let name = names.find(|name| name.position().components == [component.clone()]);
            name.map_or_else(|| land_string(land), |name| name.to_string())
        }
    }
}
