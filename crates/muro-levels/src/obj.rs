//! Wavefront OBJ.

use std::collections::BTreeMap;
use std::str::SplitAsciiWhitespace;

use glam::DVec3;

use crate::error::{ErrorKind, LevelError, Result, malformed};
use crate::model::draft::{Group, ModelDraft, Role, unused_vertices};
use crate::model::surface::Surface;
use crate::source::Budget;
use crate::{Part, WarningKind, decode_text, polygon};

pub(crate) fn read(bytes: &[u8], budget: &mut Budget) -> Result<ModelDraft> {
    let text = decode_text(bytes);
    let mut reader = Reader::default();
    let mut continued = String::new();
    // The empty line at the end completes a last statement that ends in a backslash.
    for (index, line) in text.lines().chain([""]).enumerate() {
        let keyword = line.trim_start().split([' ', '\t']).next();
        // In a name, `#` is a letter like any other and a backslash may end a Windows path.
        let is_name = continued.is_empty() && matches!(keyword, Some("o" | "g" | "usemtl" | "mtllib"));
        let mut statement = if is_name { line } else { line.split('#').next().unwrap_or(line) };
        if let Some(start) = statement.trim_end().strip_suffix('\\').filter(|_| !is_name) {
            continued.extend([start, " "]);
            continue;
        }
        if !continued.is_empty() {
            continued.push_str(statement);
            statement = &continued;
        }
        reader.statement(statement, index + 1, budget).map_err(|error| error.on_line(index + 1))?;
        continued.clear();
    }
    reader.finish(budget)
}

/// A face's place in the list of corners, and in the file.
struct Face {
    end: usize,
    line: usize,
}

/// The names in force from one face on.
#[derive(Clone, Default)]
struct Names {
    first_face: usize,
    object: String,
    group: String,
    material: String,
}

/// Faces are cut up only at the end, because they may refer to vertices further down.
#[derive(Default)]
struct Reader {
    vertices: Vec<DVec3>,
    /// The line and the fault of each vertex that could not be read. It is an error only if a face uses it.
    bad_vertices: BTreeMap<usize, (usize, LevelError)>,
    /// The lines of the faces with fewer than three corners.
    flat_faces: Vec<usize>,
    corners: Vec<usize>,
    faces: Vec<Face>,
    current: Names,
    earlier: Vec<Names>,
}

impl Reader {
    fn statement(&mut self, statement: &str, line: usize, budget: &mut Budget) -> Result<()> {
        let mut words = statement.split_ascii_whitespace();
        match words.next() {
            Some("v") => {
                budget.spend::<DVec3>(1)?;
                let mut next = || coordinate(words.next());
                let vertex = next().and_then(|x| Ok(DVec3::new(x, next()?, next()?)));
                if let Err(fault) = &vertex {
                    budget.spend::<u8>(2 * size_of::<LevelError>() + statement.len())?;
                    self.bad_vertices.insert(self.vertices.len(), (line, fault.clone()));
                }
                self.vertices.push(vertex.unwrap_or_default());
            }
            Some("f" | "fo") => self.face(words, line, budget)?,
            Some(keyword @ ("o" | "g" | "usemtl")) => {
                self.end_run(budget)?;
                let name = words.collect::<Vec<_>>().join(" ");
                match keyword {
                    "o" => (self.current.object, self.current.group) = (name, String::new()),
                    "g" => self.current.group = name,
                    _ => self.current.material = name,
                }
            }
            Some("surf") => return Err(ErrorKind::Unsupported.error("free-form surfaces must be exported as polygons")),
            _ => {}
        }
        Ok(())
    }

    fn face(&mut self, words: SplitAsciiWhitespace<'_>, line: usize, budget: &mut Budget) -> Result<()> {
        let start = self.corners.len();
        for word in words {
            budget.spend::<usize>(1)?;
            let index = match word.split('/').next().and_then(|number| number.parse::<isize>().ok()) {
                Some(number @ 1..) => Some(number.unsigned_abs() - 1),
                Some(number @ ..=-1) => self.vertices.len().checked_sub(number.unsigned_abs()),
                _ => None,
            };
            self.corners.push(index.ok_or_else(|| malformed(format!("`{word}` is not the number of a vertex")))?);
        }
        let count = self.corners.len() - start;
        if count < 3 {
            budget.spend::<usize>(1)?;
            self.corners.truncate(start);
            self.flat_faces.push(line);
            return Ok(());
        }
        polygon::check_corners(count)?;
        budget.spend::<[u32; 3]>(count - 2)?;
        self.faces.push(Face { end: self.corners.len(), line });
        Ok(())
    }

    fn end_run(&mut self, budget: &mut Budget) -> Result<()> {
        if self.current.first_face < self.faces.len() {
            let Names { object, group, material, .. } = &self.current;
            budget.spend::<u8>(size_of::<Part>() + 3 * (object.len() + group.len() + material.len()))?;
            budget.spend::<String>(group.split(' ').count())?;
            self.earlier.push(self.current.clone());
            self.current.first_face = self.faces.len();
        }
        Ok(())
    }

    fn finish(mut self, budget: &mut Budget) -> Result<ModelDraft> {
        self.end_run(budget)?;
        if let Some((line, fault)) = self.corners.iter().find_map(|corner| self.bad_vertices.get(corner)) {
            return Err(fault.clone().on_line(*line));
        }
        let mut model = ModelDraft::default();
        model.surface.vertices = self.vertices;
        if let Some((line, fault)) = self.bad_vertices.values().next() {
            model.warnings.push(unused_vertices(self.bad_vertices.len(), &format_args!("on line {line}, {fault}")));
        }
        if let [first, ..] = self.flat_faces[..] {
            model.warnings.push(WarningKind::Damaged.warning(format!(
                "faces with fewer than 3 corners were left out ({} in all): the first is on line {first}",
                self.flat_faces.len()
            )));
        }
        let mut start = 0;
        for (run, names) in self.earlier.iter().enumerate() {
            let end = self.earlier.get(run + 1).map_or(self.faces.len(), |next| next.first_face);
            for face in &self.faces[names.first_face..end] {
                add_face(&mut model.surface, &self.corners[start..face.end])
                    .map_err(|error| error.on_line(face.line))?;
                start = face.end;
            }
            let before = run.checked_sub(1).map(|before| &self.earlier[before]);
            if before.is_none_or(|before| (&before.object, &before.group) != (&names.object, &names.group)) {
                // A `g` line names several groups, though some exporters mean one name with spaces in it.
                let each = names.group.split(' ').filter(|word| *word != names.group);
                let names = [&*names.group].into_iter().chain(each).map(String::from).collect();
                model.groups.push(Group { names, ..Group::default() });
            }
            model.end_part(model.groups.len() - 1, &names.object, &names.material, Role::Mesh);
        }
        Ok(model)
    }
}

fn add_face(model: &mut Surface, corners: &[usize]) -> Result<()> {
    let count = model.vertices.len();
    if let Some(index) = corners.iter().find(|&&index| index >= count) {
        return Err(malformed(format!("the face uses vertex {}, but the file has only {count}", index + 1)));
    }
    if let &[a, b, c] = corners {
        model.triangles.push([a, b, c].map(|index| index as u32));
    } else {
        let points: Vec<DVec3> = corners.iter().map(|&index| model.vertices[index]).collect();
        let triangles = polygon::triangulate_face(&points).into_iter();
        model.triangles.extend(triangles.map(|triangle| triangle.map(|corner| corners[corner] as u32)));
    }
    Ok(())
}

fn coordinate(word: Option<&str>) -> Result<f64> {
    let word = word.ok_or_else(|| malformed("a vertex needs 3 coordinates"))?;
    // Exporters that follow the system's locale write decimal commas.
    let number = word.parse::<f64>().or_else(|_| word.replace(',', ".").parse());
    number.ok().filter(|number| number.is_finite()).ok_or_else(|| malformed(format!("`{word}` is not a finite number")))
}
