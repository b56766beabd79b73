pub fn run(_: &crate::args::DemoArgs, _: &crate::session::Session) -> anyhow::Result<()> { todo!() }
