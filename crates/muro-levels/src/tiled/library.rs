//! Loads the tilesets and templates that a map refers to, each once.
//!
//! References cannot go round in circles: a map's template may load a tileset, but a tileset's template loads nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use glam::DVec2;

use super::object::{Projection, Stamped};
use super::schema;
use super::tileset::{Stamp, Tile, Tileset, Tilesets, alignment};
use crate::Piece;
use crate::error::{Result, malformed};
use crate::map::draft::ObjectDraft;
use crate::map::marks::{Marks, says_one_way};
use crate::source::Source;

pub struct Library<'a, 'b> {
    pub source: &'a mut Source<'b>,
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    /// By path, and by whether the template's tile was wanted.
    templates: BTreeMap<(PathBuf, bool), Rc<Stamped>>,
}

impl<'a, 'b> Library<'a, 'b> {
    pub fn new(source: &'a mut Source<'b>) -> Self {
        Self { source, tilesets: BTreeMap::new(), templates: BTreeMap::new() }
    }

    /// The tilesets that the file at `path` lists.
    pub fn tilesets(&mut self, path: &Path, entries: impl IntoIterator<Item = schema::Tileset>) -> Result<Tilesets> {
        let load = |entry: schema::Tileset| {
            let first = entry.firstgid.unwrap_or(1);
            let Some(reference) = &entry.source else { return Ok((first, self.tileset(path, entry)?)) };
            let key = path.with_file_name(reference);
            if let Some(known) = self.tilesets.get(&key) {
                return Ok((first, known.clone()));
            }
            let (path, bytes) = self.source.follow(path, reference)?;
            let tileset =
                schema::parse(&bytes, "tileset", &mut self.source.budget).and_then(|file| self.tileset(&path, file));
            Ok((first, self.tilesets.entry(key).or_insert(tileset.map_err(|error| error.in_file(&path))?).clone()))
        };
        entries.into_iter().map(load).collect()
    }

    /// Places an object of the file at `path`. Without `tilesets`, the tile that it shows is ignored.
    pub fn object(
        &mut self,
        path: &Path,
        object: schema::Object,
        tilesets: Option<&Tilesets>,
        projection: Projection,
    ) -> Result<ObjectDraft> {
        let id = object.id;
        let mut stamped = stamped(object, tilesets);
        if let Some(reference) = stamped.object.template.take() {
            stamped.inherit(&*self.template(path, &reference, tilesets.is_some())?);
        }
        let draft = stamped.place(projection).map_err(|error| error.within(format_args!("object {id}")))?;
        Ok(ObjectDraft { item: draft.item.paid(&mut self.source.budget)?, ..draft })
    }

    fn template(&mut self, referrer: &Path, reference: &str, with_tile: bool) -> Result<Rc<Stamped>> {
        let key = (referrer.with_file_name(reference), with_tile);
        if let Some(known) = self.templates.get(&key) {
            return Ok(known.clone());
        }
        let (path, bytes) = self.source.follow(referrer, reference)?;
        let template = schema::parse(&bytes, "template", &mut self.source.budget).and_then(|file: schema::Template| {
            if file.object.template.is_some() {
                return Err(malformed("a template cannot itself use a template"));
            }
            let tilesets = with_tile.then(|| self.tilesets(&path, file.tileset)).transpose()?;
            Ok(Rc::new(stamped(file.object, tilesets.as_ref())))
        });
        Ok(self.templates.entry(key).or_insert(template.map_err(|error| error.in_file(&path))?).clone())
    }

    fn tileset(&mut self, path: &Path, file: schema::Tileset) -> Result<Rc<Tileset>> {
        if file.source.is_some() {
            return Err(malformed("a tileset file cannot refer to another tileset"));
        }
        let tile_size = DVec2::new(file.tilewidth, file.tileheight);
        let diamond =
            file.grid.filter(|grid| grid.orientation == "isometric").map(|grid| DVec2::new(grid.width, grid.height));
        let mut tiles = BTreeMap::new();
        for tile in file.tiles {
            let length = |part: Option<f64>, whole: Option<f64>| part.filter(|&length| length > 0.0).or(whole);
            let (width, height) = (length(tile.width, tile.imagewidth), length(tile.height, tile.imageheight));
            let size = DVec2::new(width.unwrap_or(tile_size.x), height.unwrap_or(tile_size.y));
            // With an isometric grid, shapes are drawn on a diamond that shares the image's lower left corner.
            let projection = diamond.map_or(Projection::FLAT, |cell| {
                Projection::isometric(cell, DVec2::new(cell.x / 2.0, size.y - cell.y))
            });
            let shapes = tile.objectgroup.map_or(Ok(None), |group| self.collision_shapes(path, *group, projection))?;
            let class = tile.kind.or(tile.class).unwrap_or_default();
            tiles.insert(tile.id, Tile { size, class, properties: tile.properties, shapes });
        }
        Ok(Rc::new(Tileset {
            tile_size,
            offset: DVec2::new(file.tileoffset.x, file.tileoffset.y),
            alignment: alignment(&file.objectalignment),
            fits_grid: file.tilerendersize == "grid",
            keeps_aspect: file.fillmode == "preserve-aspect-fit",
            tiles,
        }))
    }

    /// `None` if the tile has no shapes; an empty list if all of them are marked as not solid.
    fn collision_shapes(
        &mut self,
        path: &Path,
        group: schema::Layer,
        projection: Projection,
    ) -> Result<Option<Vec<Piece>>> {
        let projection = projection.shifted(DVec2::new(group.offsetx, group.offsety));
        let (mut shapes, outer) = (None, Marks::of(&group.properties));
        for object in group.objects {
            let item = self.object(path, object, None, projection)?.item;
            let Some(figure) = item.outline else { continue };
            let marks = Marks::of(&item.properties).or(outer);
            let one_way = marks.one_way.unwrap_or(says_one_way(&item.name) || says_one_way(&item.class));
            shapes
                .get_or_insert_with(Vec::new)
                .extend((marks.solid != Some(false)).then_some(Piece { figure, one_way }));
        }
        Ok(shapes)
    }
}

fn stamped(object: schema::Object, tilesets: Option<&Tilesets>) -> Stamped {
    let stamp = tilesets.zip(object.gid.filter(|&id| id != 0)).map(|(tilesets, id)| Stamp::new(tilesets, id));
    Stamped { object, stamp }
}
