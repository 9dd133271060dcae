//! Translates the installed header, and fails if `src/declarations.rs` says anything else.
//! With `WEFT_SYS_UPDATE=1` it rewrites that file.
//!
//! The header keeps to a small part of C, and anything outside that part stops the translation.

use std::process::Command;

/// The header after the preprocessor, without what it includes from the system.
fn header() -> String {
    let script = "echo '#include <weft.h>' | \
        cc -E -std=c11 -U__GNUC__ $(pkg-config --cflags weft) -ffreestanding -";
    let output = Command::new("sh").args(["-c", script]).output().unwrap();
    let complaint = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{complaint}");
    let (mut text, mut ours) = (String::new(), false);
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        if line.starts_with('#') {
            let file = line.split('"').nth(1).expect("only line markers");
            ours = file.rsplit('/').nth(1) == Some("weft") || file.ends_with("/weft.h");
        } else if ours {
            text += line;
            text += " ";
        }
    }
    text
}

fn base_type(name: &str) -> String {
    match name {
        "void" => "c_void".into(),
        "char" => "c_char".into(),
        "_Bool" => "bool".into(),
        "size_t" => "usize".into(),
        "double" => "f64".into(),
        _ if name.starts_with("weft_") => name.into(),
        _ => match name.strip_suffix("_t").and_then(|n| n.split_once("int")) {
            Some(("", bits)) => format!("i{bits}"),
            Some(("u", bits)) => format!("u{bits}"),
            _ => panic!("unknown type `{name}`"),
        },
    }
}

/// Splits a declarator such as `const char *text` into its name and its Rust type.
fn declarator(text: &str) -> (String, String) {
    let spaced = text.replace('*', " * ");
    let mut words: Vec<&str> = spaced.split_whitespace().collect();
    let name = match words.pop().expect("a name") {
        "type" => "r#type",
        name => name,
    };
    let constant = words[0] == "const";
    let (base, stars) = words[usize::from(constant)..].split_first().unwrap();
    let mut rust = base_type(base);
    for (depth, star) in stars.iter().enumerate() {
        assert_eq!(*star, "*", "in `{text}`");
        rust = match depth {
            0 if base.ends_with("_fn") => format!("Option<{rust}>"),
            0 if constant => format!("*const {rust}"),
            _ => format!("*mut {rust}"),
        };
    }
    (name.into(), rust)
}

/// The name of a function, and its parameters and result.
fn signature(text: &str) -> (String, String) {
    let (head, parameters) = text.strip_suffix(')').unwrap().split_once('(').unwrap();
    let (name, result) = declarator(head);
    let parameters: Vec<String> = items(parameters, ',')
        .filter(|parameter| *parameter != "void")
        .map(declarator)
        .map(|(name, rust)| format!("{name}: {rust}"))
        .collect();
    let result = match &*result {
        "c_void" => String::new(),
        _ => format!(" -> {result}"),
    };
    (name, format!("({}){result}", parameters.join(", ")))
}

fn items(list: &str, separator: char) -> impl Iterator<Item = &str> {
    let trimmed = list.split(separator).map(str::trim);
    trimmed.filter(|item| !item.is_empty())
}

fn braced(text: &str) -> Option<(&str, &str)> {
    text.split_once('{')?.1.split_once('}')
}

fn structure(text: &str) -> String {
    let Some((fields, name)) = braced(text) else {
        let name = text.split_whitespace().last().unwrap();
        return format!("#[repr(C)]\npub struct {name} {{ _opaque: [u8; 0] }}\n");
    };
    let fields: String = items(fields, ';')
        .map(declarator)
        .map(|(name, rust)| format!("    pub {name}: {rust},\n"))
        .collect();
    format!("#[repr(C)]\n#[derive(Clone, Copy, Debug)]\npub struct{name} {{\n{fields}}}\n")
}

fn constants(text: &str, rust: &str) -> String {
    items(braced(text).unwrap().0, ',')
        .map(|item| item.split_once(" = ").expect("an explicit value"))
        .map(|(name, value)| format!("pub const {name}: {rust} = {value};\n"))
        .collect()
}

fn translate(header: &str) -> String {
    let mut depth = 0;
    let statements = header.split(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ';' && depth == 0
    });
    let (mut types, mut functions) = (String::new(), String::new());
    // An enum takes the type that is named just before it. The others are bits and sizes.
    let mut alias = None;
    for statement in statements.map(str::trim).filter(|text| !text.is_empty()) {
        let previous: Option<String> = alias.take();
        match statement.split_once(' ').unwrap() {
            ("enum", rest) => types += &constants(rest, previous.as_deref().unwrap_or("u32")),
            ("typedef", rest) if rest.starts_with("struct") => types += &structure(rest),
            ("typedef", rest) if rest.ends_with(')') => {
                let (name, signature) = signature(rest);
                types += &format!("pub type {name} = unsafe extern \"C\" fn{signature};\n");
            }
            ("typedef", rest) => {
                let (name, rust) = declarator(rest);
                types += &format!("pub type {name} = {rust};\n");
                alias = Some(name);
            }
            _ => {
                let (name, signature) = signature(statement);
                functions += &format!("    pub fn {name}{signature};\n");
            }
        }
    }
    format!("// Generated by tests/header.rs.\n\n{types}\nextern \"C\" {{\n{functions}}}\n")
}

#[test]
fn declarations_match_the_header() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/declarations.rs");
    let expected = translate(&header());
    if std::env::var_os("WEFT_SYS_UPDATE").is_some() {
        std::fs::write(path, &expected).unwrap();
    }
    let committed = std::fs::read_to_string(path).unwrap();
    let difference = expected
        .lines()
        .zip(committed.lines())
        .find(|(a, b)| a != b);
    assert!(
        expected == committed,
        "the header and the declarations differ, first at {difference:#?}\n\
         To update them: WEFT_SYS_UPDATE=1 cargo test -p weft-sys"
    );
}
