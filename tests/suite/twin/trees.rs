//! Game trees, and their values as *Firm and Fickle Games* defines them.

use std::collections::{BTreeSet, HashMap};

pub type Tree = usize;

pub struct Node {
    pub options: BTreeSet<Tree>,
    pub grundy: u64,
    pub misere: u64,
    pub tame: bool,
}

#[derive(Default)]
pub struct Trees {
    pub nodes: Vec<Node>,
    ids: HashMap<BTreeSet<Tree>, Tree>,
    sums: HashMap<(Tree, Tree), Tree>,
}

pub fn mex(values: impl Iterator<Item = u64>) -> u64 {
    let values: BTreeSet<u64> = values.collect();
    (0..=u64::MAX).find(|value| !values.contains(value)).unwrap()
}

impl Trees {
    pub fn with_options(&mut self, options: BTreeSet<Tree>) -> Tree {
        if let Some(&tree) = self.ids.get(&options) {
            return tree;
        }
        let nodes =
            |set: &BTreeSet<Tree>| set.iter().map(|&tree| &self.nodes[tree]).collect::<Vec<_>>();
        let all = nodes(&options);
        let grundy = mex(all.iter().map(|h| h.grundy));
        let misere = if all.is_empty() { 1 } else { mex(all.iter().map(|h| h.misere)) };
        let harmless = |h: &Node| {
            (h.grundy > grundy || all.iter().any(|k| k.tame && k.grundy == h.grundy))
                && (h.misere > misere || all.iter().any(|k| k.tame && k.misere == h.misere))
                && nodes(&h.options).iter().any(|j| j.tame && j.grundy == grundy)
                && nodes(&h.options).iter().any(|j| j.tame && j.misere == misere)
        };
        let tame =
            (grundy == misere || grundy + misere == 1) && all.iter().all(|h| h.tame || harmless(h));
        self.ids.insert(options.clone(), self.nodes.len());
        self.nodes.push(Node { options, grundy, misere, tame });
        self.nodes.len() - 1
    }

    pub fn nim(&mut self, size: u64) -> Tree {
        let mut smaller = BTreeSet::new();
        for _ in 0..size {
            smaller.insert(self.with_options(smaller.clone()));
        }
        self.with_options(smaller)
    }

    pub fn sum(&mut self, a: Tree, b: Tree) -> Tree {
        if let Some(&tree) = self.sums.get(&(a, b)) {
            return tree;
        }
        let left = self.nodes[a].options.iter().map(|&option| (option, b));
        let moves: Vec<_> =
            left.chain(self.nodes[b].options.iter().map(|&option| (a, option))).collect();
        let options = moves.into_iter().map(|(a, b)| self.sum(a, b)).collect();
        let tree = self.with_options(options);
        self.sums.insert((a, b), tree);
        tree
    }

    pub fn class(&self, tree: Tree) -> &'static str {
        match &self.nodes[tree] {
            Node { tame: false, .. } => "wild",
            node if node.grundy == node.misere => "firm",
            _ => "fickle",
        }
    }

    /// The misère Grundy values beside 0, 1, … copies of \*2.
    pub fn exponents(&mut self, mut tree: Tree, count: usize) -> Vec<u64> {
        let two = self.nim(2);
        let mut exponents = vec![self.nodes[tree].misere];
        while exponents.len() < count {
            tree = self.sum(tree, two);
            exponents.push(self.nodes[tree].misere);
        }
        exponents
    }

    /// As in `4^1 wild`.
    pub fn describe(&self, tree: Tree) -> String {
        format!("{}^{} {}", self.nodes[tree].grundy, self.nodes[tree].misere, self.class(tree))
    }
}
