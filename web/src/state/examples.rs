//! The examples of the start page. They are built in, so that opening one makes no request.

pub struct Example {
    pub title: &'static str,
    pub about: &'static str,
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! example {
    ($title:literal, $about:literal, $name:literal) => {
        Example {
            title: $title,
            about: $about,
            name: $name,
            text: include_str!(concat!("../../../assets/examples/", $name)),
        }
    };
}

pub static EXAMPLES: [Example; 4] = [
    example!("A small network", "Convolutions with a skip connection", "network.mlir"),
    example!("Loops with regions", "Nested loops that carry values", "loops.mlir"),
    example!("A branching function", "Blocks, branches and a call", "branches.mlir"),
    example!("A pass log", "A Toy program lowered to LLVM", "toy-lowering.log"),
];
