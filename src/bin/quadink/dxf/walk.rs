//! Walks model space through its blocks, working out where each entity lies, its colour and whether it shows.

use std::collections::{BTreeMap, HashMap};

use acadrust::entities::{EntityCommon, Insert, MultiLeader};
use acadrust::tables::{BlockRecord, Layer};
use acadrust::types::{Color as Tone, Handle, Vector3};
use acadrust::{CadDocument, EntityType as Entity};
use anyhow::{Result, bail, ensure};
use glam::{DAffine3, DMat3, DVec3};
use quadink::Color;
use quadink::cad::{Colors, Converted, FontMap, Style, indexed_color, object_axes};

use super::Piece;

const MAX_NESTING: usize = 64;
/// With every block and array expanded.
const MAX_ENTITIES: u64 = 5_000_000;
/// So many vertices count as one entity more.
const VERTICES_PER_ENTITY: u64 = 16;
const MAX_TEXT_BYTES: u64 = 256 << 20;
/// As many as fit in the least storage buffer that Vulkan allows.
const MAX_PIECES: usize = 4_500_000;

#[derive(Default)]
pub struct Walked {
    /// Each with its entity's handle.
    pub texts: Vec<(u64, Converted)>,
    pub pieces: Vec<Piece>,
    pub left_out: BTreeMap<String, usize>,
    /// With those that were out of range.
    pub pieces_tried: usize,
    /// The first problem of each entity, by its handle.
    pub warnings: BTreeMap<u64, String>,
}

pub struct Walker<'a> {
    pub document: &'a CadDocument,
    /// The entities of each block, by its handle. The document's own lists go by the entities' handles, which may repeat.
    members: &'a HashMap<Handle, Vec<&'a Entity>>,
    blocks: HashMap<Handle, &'a BlockRecord>,
    pub style_names: HashMap<Handle, &'a str>,
    pub fonts: &'a mut FontMap,
    pub canvas: Color,
    pub styles: HashMap<String, Style>,
    pub out: Walked,
}

/// What an entity takes from the block references that it is in, or, once [resolved](Walker::resolve), has itself.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub to_world: DAffine3,
    layer: Option<&'a Layer>,
    pub colors: Colors,
    is_in_block: bool,
    /// Whether it is on a layer that is off. That does not hide a block's entities on other layers.
    is_off: bool,
}

pub fn vector(v: Vector3) -> DVec3 {
    DVec3::new(v.x, v.y, v.z)
}

pub fn plane(normal: Vector3) -> DAffine3 {
    DAffine3::from_mat3(object_axes(vector(normal)))
}

pub fn model_space(document: &CadDocument, fonts: &mut FontMap, canvas: Color) -> Result<Walked> {
    let mut members = HashMap::<Handle, Vec<&Entity>>::new();
    document.entities().for_each(|entity| members.entry(entity.common().owner_handle).or_default().push(entity));
    let mut walker = Walker {
        document,
        members: &members,
        blocks: document.block_records.iter().map(|block| (block.handle, block)).collect(),
        style_names: document.text_styles.iter().map(|style| (style.handle, style.name.as_str())).collect(),
        fonts,
        canvas,
        styles: HashMap::new(),
        out: Walked::default(),
    };
    let Some(model) = document.block_records.get("*Model_Space") else { return Ok(walker.out) };
    walker.weigh(model, 0, &mut HashMap::new())?;
    let colors = Colors::all(super::foreground(canvas));
    walker
        .block(model, Place { to_world: DAffine3::IDENTITY, layer: None, colors, is_in_block: false, is_off: false })?;
    Ok(walker.out)
}

/// What a block expands to: its entities, the bytes of its texts, and how deep its blocks nest.
type Weight = (u64, u64, usize);

impl<'a> Walker<'a> {
    fn members(&self, block: &BlockRecord) -> &'a [&'a Entity] {
        self.members.get(&block.handle).map_or(&[], Vec::as_slice)
    }

    /// The block that an entity shows, and how many times.
    fn block_of(&self, entity: &Entity) -> Option<(&'a BlockRecord, u64)> {
        let blocks = &self.document.block_records;
        let by_handle = |handle: Option<Handle>| self.blocks.get(&handle?).copied();
        match entity {
            Entity::Insert(insert) => {
                Some((blocks.get(&insert.block_name)?, copies(insert).into_iter().map(u64::from).product()))
            }
            Entity::Dimension(dimension) => Some((blocks.get(&dimension.base().block_name)?, 1)),
            Entity::Table(table) => {
                Some((blocks.get(&table.block_name).or_else(|| by_handle(table.block_record_handle))?, 1))
            }
            Entity::MultiLeader(leader) if leader.context.has_block_contents => {
                Some((by_handle(leader.context.block_content_handle.or(leader.block_content_handle))?, 1))
            }
            _ => None,
        }
    }

    /// Refuses what would never end, or would not fit, before any of it is done. `known` has `None` for a block under way.
    fn weigh(
        &self,
        block: &'a BlockRecord,
        depth: usize,
        known: &mut HashMap<&'a str, Option<Weight>>,
    ) -> Result<Weight> {
        let too_deep = || format!("its blocks nest more than {MAX_NESTING} deep");
        match known.get(block.name.as_str()) {
            Some(&Some(weight)) => return Ok(weight),
            Some(None) => bail!("the block {:?} contains itself", block.name),
            None => ensure!(depth <= MAX_NESTING, too_deep()),
        }
        known.insert(&block.name, None);
        let (mut count, mut bytes, mut nesting) = (0, 0, 0);
        for &entity in self.members(block) {
            let (inner, times) = match self.block_of(entity) {
                Some((inner, times)) => (self.weigh(inner, depth + 1, known)?, times),
                None => ((0, 0, 0), 1),
            };
            let attributes = if let Entity::Insert(insert) = entity { insert.attributes.len() as u64 } else { 0 };
            count += times
                .saturating_mul(1 + attributes + super::curves::vertices(entity) as u64 / VERTICES_PER_ENTITY + inner.0)
                .min(2 * MAX_ENTITIES);
            bytes += times.saturating_mul(super::texts::length(entity) as u64 + inner.1).min(2 * MAX_TEXT_BYTES);
            nesting = nesting.max(inner.2);
            ensure!(count <= MAX_ENTITIES, "its blocks and arrays expand past the limit of {MAX_ENTITIES} entities");
            ensure!(
                bytes <= MAX_TEXT_BYTES,
                "its blocks and arrays expand past the limit of {} MiB of text",
                MAX_TEXT_BYTES >> 20
            );
        }
        ensure!(nesting <= MAX_NESTING, too_deep());
        known.insert(&block.name, Some((count, bytes, nesting + 1)));
        Ok((count, bytes, nesting + 1))
    }

    /// `None` for an entity that is invisible or frozen.
    fn resolve(&self, common: &EntityCommon, outer: Place<'a>) -> Option<Place<'a>> {
        let inherits = outer.is_in_block && common.layer == "0";
        let layer = if inherits { outer.layer } else { self.document.layers.get(&common.layer) };
        let mut colors = Colors { by_block: outer.colors.text, by_layer: outer.colors.foreground, ..outer.colors };
        colors.by_layer = layer.map_or(colors.by_layer, |layer| color(layer.color, colors));
        colors.text = color(common.color, colors);
        let is_off = layer.is_some_and(|layer| layer.flags.off);
        (!common.invisible && !layer.is_some_and(|layer| layer.flags.frozen)).then_some(Place {
            layer,
            colors,
            is_off,
            ..outer
        })
    }

    fn block(&mut self, block: &BlockRecord, outer: Place<'a>) -> Result<()> {
        for &entity in self.members(block) {
            if let Some(place) = self.resolve(entity.common(), outer) {
                self.entity(entity, place)?;
            }
            ensure!(self.out.pieces_tried <= MAX_PIECES, "it has more than the limit of {MAX_PIECES} straight lines");
        }
        Ok(())
    }

    fn entity(&mut self, entity: &Entity, place: Place<'a>) -> Result<()> {
        let inside = |block: &BlockRecord, map: DAffine3| Place {
            to_world: place.to_world * map * DAffine3::from_translation(-vector(block.base_point)),
            is_in_block: true,
            ..place
        };
        match (entity, self.block_of(entity)) {
            (Entity::Insert(insert), block) => {
                let (turned, [columns, rows]) =
                    (plane(insert.normal) * DAffine3::from_rotation_z(insert.rotation), copies(insert));
                let scale = DAffine3::from_scale(DVec3::new(insert.x_scale(), insert.y_scale(), insert.z_scale()));
                let origin =
                    DAffine3::from_translation(plane(insert.normal).transform_point3(vector(insert.insert_point)));
                if block.is_none() {
                    self.warn(&insert.common, format_args!("there is no block {:?}", insert.block_name));
                }
                for (row, column) in (0..rows)
                    .flat_map(|row| (0..columns).map(move |column| (row, column)))
                    .take(if block.is_some() { usize::MAX } else { 1 })
                {
                    let step =
                        DVec3::new(f64::from(column) * insert.column_spacing, f64::from(row) * insert.row_spacing, 0.0);
                    let shift = DAffine3::from_translation(turned.transform_vector3(step));
                    if let Some((block, _)) = block {
                        self.block(block, inside(block, shift * origin * turned * scale))?;
                    }
                    // Attributes are in the coordinates of the reference, and not of its block.
                    for attribute in insert.attributes.iter().filter(|attribute| !attribute.flags.invisible) {
                        let outer = Place { to_world: place.to_world * shift, is_in_block: true, ..place };
                        self.resolve(&attribute.common, outer)
                            .filter(|own| !own.is_off)
                            .into_iter()
                            .for_each(|own| self.attribute(attribute, &own));
                    }
                }
            }
            _ if place.is_off => {}
            (Entity::Dimension(dimension), Some((block, _))) => {
                let base = dimension.base();
                let offset = plane(base.normal).transform_vector3(vector(base.insertion_point));
                self.block(block, inside(block, DAffine3::from_translation(offset)))?;
            }
            (Entity::Table(table), Some((block, _))) => {
                let (right, normal) =
                    (vector(table.horizontal_direction).normalize_or(DVec3::X), plane(table.normal).z_axis);
                let map = DAffine3::from_mat3_translation(
                    DMat3::from_cols(right, normal.cross(right), normal),
                    vector(table.insertion_point),
                );
                self.block(block, inside(block, map))?;
            }
            (Entity::MultiLeader(leader), block) => {
                self.leader_lines(leader, &place);
                self.leader_text(leader, &place);
                if let Some((block, _)) = block {
                    let inner = inside(block, content_map(leader));
                    self.block(block, inner)?;
                    self.leader_attributes(leader, &inner);
                }
            }
            _ if self.text(entity, &place, place.is_in_block) || self.curve(entity, &place) => {}
            (Entity::Block(_) | Entity::BlockEnd(_) | Entity::Seqend(_), _) => {}
            (Entity::Unknown(unknown), _) => *self.out.left_out.entry(unknown.dxf_name.clone()).or_default() += 1,
            _ => *self.out.left_out.entry(entity.as_entity().entity_type().into()).or_default() += 1,
        }
        Ok(())
    }

    pub fn warn(&mut self, common: &EntityCommon, problem: impl std::fmt::Display) {
        self.out.warnings.entry(common.handle.value()).or_insert_with(|| problem.to_string());
    }
}

/// Columns and rows. Copies with no room between them are one.
fn copies(insert: &Insert) -> [u16; 2] {
    [(insert.column_count, insert.column_spacing), (insert.row_count, insert.row_spacing)]
        .map(|(count, spacing)| if spacing == 0.0 { 1 } else { count.max(1) })
}

fn content_map(leader: &MultiLeader) -> DAffine3 {
    let context = &leader.context;
    DAffine3::from_translation(vector(context.block_content_location))
        * plane(context.block_content_normal)
        * DAffine3::from_rotation_z(context.block_rotation)
        * DAffine3::from_scale(vector(context.block_content_scale))
}

pub fn color(tone: Tone, colors: Colors) -> Color {
    match tone {
        Tone::ByLayer | Tone::None => colors.by_layer,
        Tone::ByBlock | Tone::Index(0) => colors.by_block,
        Tone::Index(index) => indexed_color(index).unwrap_or(colors.foreground),
        Tone::Rgb { r, g, b } => Color { r, g, b, a: u8::MAX },
    }
}
