//! Writes one language's generated sources into a folder.

use muro_generator::{Result, Unit, c, description, engine::Engine, python, typescript};
use std::{env, fs, path::Path};

fn main() -> Result<()> {
    let usage = "usage: muro-generator typescript|c|python CHECKOUT FOLDER";
    let [_, language, checkout, folder] = &env::args().collect::<Vec<_>>()[..] else { return Err(usage.into()) };
    let (checkout, folder) = (Path::new(checkout), Path::new(folder));
    let mut apis = Vec::new();
    for unit in Unit::ALL {
        let mut api = description::read(&checkout.join("bindings/core/src"), unit)?;
        Engine::read(checkout, unit)?.lend_documentation(&mut api)?;
        apis.push(api);
    }
    let files = match language.as_str() {
        "typescript" => apis.iter().map(|api| (format!("{}.ts", api.unit.name()), typescript::write(api))).collect(),
        "python" => apis.iter().map(|api| (format!("{}.py", api.unit.name()), python::write(api))).collect(),
        "c" => vec![("muro.h".into(), c::header(&fs::read_to_string(checkout.join("bindings/c/preamble.h"))?, &apis))],
        _ => return Err(usage.into()),
    };
    fs::create_dir_all(folder)?;
    files.into_iter().try_for_each(|(name, text)| Ok(fs::write(folder.join(name), text)?))
}
