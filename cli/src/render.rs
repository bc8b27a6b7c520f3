pub fn run(_: &crate::arguments::RenderArguments) -> anyhow::Result<()> {
    todo!()
}
