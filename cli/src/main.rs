mod dump;
use mlirscope_core::{input::Source, syntax};
fn main() {
    for file in std::env::args().skip(2) {
        let ir = Source::new(&*file, std::fs::read(&file).unwrap()).and_then(|source| syntax::parse(&source.into()));
        let dump = match &ir {
            Ok(ir) => {
                for problem in ir.problems() {
                    let at = ir.source().position(problem.span.start);
                    eprintln!("{file}:{}:{}: {}", at.line, at.column, problem.message);
                }
                dump::Dump::new(&file, ir)
            }
            Err(refusal) => dump::Dump::refused(&file, refusal.to_string()),
        };
        println!("{}", serde_json::to_string(&dump).unwrap());
    }
}
