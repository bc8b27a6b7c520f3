pub fn run(_: &std::path::Path, _: &str, _: &str, _: bool) -> anyhow::Result<()> {
    todo!()
}
