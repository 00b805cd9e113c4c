//! Maps of the Tiled editor, as XML or JSON.

mod data;
mod library;
mod object;
mod schema;
mod tileset;
pub(crate) mod world;
mod xml;

use std::path::Path;

use glam::{DVec2, IVec2};

use self::library::Library;
use self::object::Projection;
use self::schema::Chunk;
use self::tileset::{ID_BITS, Stamp, Tilesets};
use crate::error::{ErrorKind, Result, malformed};
use crate::map::draft::{GridDraft, Item, LayerDraft};
use crate::map::lattice::{Lattice, Layout};
use crate::map::marks::Marks;
use crate::source::Source;
use crate::{LayerKind, Reason};

/// `offset` is the map's place in its world, in pixels.
pub(crate) fn read(path: &Path, bytes: &[u8], source: &mut Source<'_>, offset: DVec2) -> Result<Vec<LayerDraft>> {
    let map: schema::Map = schema::parse(bytes, "map", &mut source.budget)?;
    let (lattice, projection) = geometry(&map)?;
    let mut library = Library::new(source);
    let tilesets = library.tilesets(path, map.tilesets)?;
    let mut reader = Reader { path, library, tilesets, lattice, projection, drafts: Vec::new() };
    reader.layers(map.layers, &Inherited { offset, ..Inherited::default() })?;
    Ok(reader.drafts)
}

fn geometry(map: &schema::Map) -> Result<(Lattice, Projection)> {
    let size = DVec2::new(map.tilewidth, map.tileheight);
    if size.min_element() < 1.0 {
        return Err(malformed("tilewidth and tileheight must be at least 1"));
    }
    let lattice = Lattice { layout: Layout::Orthogonal, origin: DVec2::ZERO, size };
    let staggered = |side: f64| {
        let axis = usize::from(map.staggeraxis.as_deref() != Some("x"));
        let parity = i32::from(map.staggerindex.as_deref() != Some("even"));
        let side = side.clamp(0.0, size[axis]);
        // Tiled rounds the slanted part at each end of a cell down to whole pixels.
        let flat = DVec2::AXES[axis] * side;
        let size = (flat + 2.0 * ((size - flat) / 2.0).floor()).max(DVec2::ONE);
        Lattice { layout: Layout::Staggered { axis, parity, side }, size, ..lattice }
    };
    match map.orientation.as_deref().unwrap_or("orthogonal") {
        "orthogonal" => Ok((lattice, Projection::FLAT)),
        "isometric" => {
            let top_corner = DVec2::new(map.height * size.x / 2.0, 0.0);
            let origin = top_corner - size.with_y(0.0) / 2.0;
            Ok((Lattice { layout: Layout::Isometric, origin, size }, Projection::isometric(size, top_corner)))
        }
        "staggered" => Ok((staggered(0.0), Projection::FLAT)),
        "hexagonal" => Ok((staggered(map.hexsidelength), Projection::FLAT)),
        other => Err(ErrorKind::Unsupported.error(format!("the orientation `{other}` is not supported"))),
    }
}

/// What a layer has from itself and its groups.
#[derive(Default)]
struct Inherited {
    path: Vec<String>,
    offset: DVec2,
    marks: Marks,
    has_parallax: bool,
}

struct Reader<'a, 'b> {
    path: &'a Path,
    library: Library<'a, 'b>,
    tilesets: Tilesets,
    lattice: Lattice,
    projection: Projection,
    drafts: Vec<LayerDraft>,
}

impl Reader<'_, '_> {
    /// Both parsers limit how deeply groups can nest.
    fn layers(&mut self, layers: Vec<schema::Layer>, outer: &Inherited) -> Result<()> {
        for layer in layers {
            let names: usize = outer.path.iter().map(|name| size_of::<String>() + name.len()).sum();
            self.library.source.budget.spend::<u8>(size_of::<LayerDraft>() + names)?;
            let inherited = Inherited {
                path: outer.path.iter().chain([&layer.name]).cloned().collect(),
                offset: outer.offset + DVec2::new(layer.offsetx, layer.offsety),
                marks: Marks::of(&layer.properties).or(outer.marks),
                has_parallax: outer.has_parallax
                    || [layer.parallaxx, layer.parallaxy].iter().flatten().any(|&factor| factor != 1.0),
            };
            match layer.kind.as_str() {
                "group" => self.layers(layer.layers, &inherited)?,
                "tilelayer" | "objectgroup" => {
                    let place = format!("layer `{}`", layer.name);
                    let draft = self.layer(layer, inherited).map_err(|error| error.within(place))?;
                    self.drafts.push(draft);
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn layer(&mut self, mut layer: schema::Layer, inherited: Inherited) -> Result<LayerDraft> {
        let grid = (layer.kind == "tilelayer").then(|| self.grid(&mut layer, inherited.offset)).transpose()?;
        let projection = self.projection.shifted(inherited.offset);
        let objects = layer
            .objects
            .into_iter()
            .map(|object| self.library.object(self.path, object, Some(&self.tilesets), projection));
        Ok(LayerDraft {
            path: inherited.path,
            class: layer.class,
            level: None,
            file: 0,
            kind: if grid.is_some() { LayerKind::Tiles } else { LayerKind::Objects },
            properties: layer.properties,
            marks: inherited.marks,
            set_aside: inherited.has_parallax.then_some(Reason::Parallax),
            grid,
            objects: objects.collect::<Result<_>>()?,
        })
    }

    fn grid(&mut self, layer: &mut schema::Layer, offset: DVec2) -> Result<GridDraft> {
        let mut grid = GridDraft::new(Lattice { origin: self.lattice.origin + offset, ..self.lattice });
        let budget = &mut self.library.source.budget;
        let mut chunks = std::mem::take(&mut layer.chunks);
        if chunks.is_empty() {
            let (x, y, width, height) = (layer.x as i32, layer.y as i32, layer.width, layer.height);
            chunks.extend(layer.data.take().map(|data| Chunk { x, y, width, height, data }));
        }
        for Chunk { x, y, width, height, data } in chunks {
            if x.checked_add_unsigned(width).and(y.checked_add_unsigned(height)).is_none() {
                return Err(ErrorKind::TooLarge.error("a cell's column or row does not fit in 32 bits"));
            }
            let ids = data::decode(data, &layer.encoding, &layer.compression, [width, height], budget)?;
            for (index, id) in ids.into_iter().enumerate().filter(|(_, id)| id & ID_BITS != 0) {
                let (column, row) = ((index % width as usize) as u32, (index / width as usize) as u32);
                let position = IVec2::new(x.wrapping_add_unsigned(column), y.wrapping_add_unsigned(row));
                grid.fill(position, id, budget, || {
                    (id & ID_BITS, cell_item(&Stamp::new(&self.tilesets, id), &self.lattice))
                })?;
            }
        }
        Ok(grid)
    }
}

/// A tile's image stands on the lower left corner of its cell, and may be larger than the cell.
fn cell_item(stamp: &Stamp, lattice: &Lattice) -> Item {
    let size = if stamp.tileset.fits_grid { lattice.size } else { stamp.size() };
    let hexagonal = matches!(lattice.layout, Layout::Staggered { side, .. } if side > 0.0);
    let item = stamp.item(stamp.placement(size, hexagonal));
    Item { name: item.class, class: String::new(), ..item }
}
