use anyhow::Result;
use std::path::Path;
pub struct Viewer;
impl Viewer {
    pub fn of_source(_: &Path, _: &mlirscope_core::input::Source) -> Result<Self> {
        todo!()
    }
    pub fn show(&self, _: &str, _: Option<usize>, _: bool) -> Result<()> {
        todo!()
    }
}
pub fn run(_: &Path, _: &str, _: bool, _: bool) -> Result<()> {
    todo!()
}
