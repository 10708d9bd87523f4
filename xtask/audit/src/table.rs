//! The report: a row for each scene, a column for each check, and the reasons underneath.

use std::fmt;

use crate::check::{Column, Outcome};
use crate::reference::Reference;

pub struct Table {
    scenes: Vec<String>,
    columns: Vec<(&'static str, Column)>,
    require_all: bool,
}

impl Table {
    pub fn new(references: &[Reference], require_all: bool) -> Self {
        let scenes = references.iter().map(|reference| reference.name.clone()).collect();
        Self { scenes, columns: Vec::new(), require_all }
    }

    pub fn add(&mut self, name: &'static str, column: Column) {
        self.columns.push((name, column));
    }

    pub fn passed(&self) -> bool {
        self.columns.iter().all(|(_, column)| match column {
            Column::Ran(outcomes) => !outcomes.iter().any(|outcome| matches!(outcome, Outcome::Failed(_))),
            Column::Skipped { .. } => !self.require_all,
            Column::Broken(_) => false,
        })
    }

    fn row<'a>(&self, first: &str, cells: impl Iterator<Item = &'a str>) -> String {
        let width = self.scenes.iter().map(|name| name.chars().count()).fold("scene".len(), usize::max);
        let mut row = format!("{first:width$}");
        for (cell, (name, _)) in cells.zip(&self.columns) {
            row += &format!("  {cell:width$}", width = name.len().max("skipped".len()));
        }
        row.trim_end().to_owned()
    }

    fn reasons(&self, check: &str, column: &Column) -> Vec<String> {
        let failure = |(scene, outcome): (&String, &Outcome)| match outcome {
            Outcome::Failed(error) => Some(format!("FAILED {check}: {scene}: {error:#}")),
            _ => None,
        };
        match column {
            Column::Ran(outcomes) => self.scenes.iter().zip(outcomes).filter_map(failure).collect(),
            Column::Skipped { remedy } => {
                let verdict = if self.require_all { "FAILED" } else { "skipped" };
                vec![format!("{verdict} {check}: it is not installed. To install it: {remedy}")]
            }
            Column::Broken(error) => vec![format!("FAILED {check}: {error:#}")],
        }
    }
}

fn cell(column: &Column, scene: usize) -> &'static str {
    match column {
        Column::Ran(outcomes) => match outcomes[scene] {
            Outcome::Same => "ok",
            Outcome::Blessed => "blessed",
            Outcome::NotPinned => "-",
            Outcome::Failed(_) => "FAILED",
        },
        Column::Skipped { .. } => "skipped",
        Column::Broken(_) => "FAILED",
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.row("scene", self.columns.iter().map(|(name, _)| *name)))?;
        for (index, scene) in self.scenes.iter().enumerate() {
            writeln!(f, "{}", self.row(scene, self.columns.iter().map(|(_, column)| cell(column, index))))?;
        }
        writeln!(f)?;
        for reason in self.columns.iter().flat_map(|(check, column)| self.reasons(check, column)) {
            writeln!(f, "{reason}")?;
        }
        writeln!(f, "The audit {}.", if self.passed() { "passed" } else { "failed" })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn table(column: Column, require_all: bool) -> Table {
        Table { scenes: vec!["stairs".into()], columns: vec![("wasm32", column)], require_all }
    }

    #[test]
    fn a_missing_target_fails_only_when_all_are_required() {
        for require_all in [false, true] {
            let table = table(Column::Skipped { remedy: "rustup target add it".into() }, require_all);
            assert_eq!(table.passed(), !require_all);
            assert!(table.to_string().contains("To install it: rustup target add it"));
        }
    }

    #[test]
    fn a_failure_is_explained_under_the_table() {
        let table = table(Column::Ran(vec![Outcome::Failed(anyhow::anyhow!("tick 3"))]), false);
        let expected = "scene   wasm32\nstairs  FAILED\n\nFAILED wasm32: stairs: tick 3\nThe audit failed.\n";
        assert_eq!(table.to_string(), expected);
    }
}
