//! Hands each kind of entity that has text to the library.

use acadrust::EntityType as Entity;
use acadrust::entities::{self, AttributeDefinition, AttributeEntity, EntityCommon, LineSpacingStyle, MultiLeader};
use acadrust::types::Handle;
use glam::DVec3;
use quadink::FaceStyle;
use quadink::cad::{Colors, Converted, FontMap, Horizontal, MText, MTextColumns, Style, Text, Tolerance, Vertical};

use super::read::raw;
use super::walk::{Place, Walker, color, vector};

const HORIZONTALS: [Horizontal; 6] =
    [Horizontal::Left, Horizontal::Center, Horizontal::Right, Horizontal::Aligned, Horizontal::Middle, Horizontal::Fit];
const VERTICALS: [Vertical; 4] = [Vertical::Baseline, Vertical::Bottom, Vertical::Middle, Vertical::Top];

/// TEXT, ATTRIB and ATTDEF have these fields under the same names.
macro_rules! line_of {
    ($entity:expr, $value:expr, $point:expr, $flags:expr) => {{
        let (entity, mut text) = ($entity, Text::new(raw($value), $entity.height));
        (text.position, text.alignment_point) = (vector(entity.insertion_point), $point.map(vector));
        (text.normal, text.rotation) = (vector(entity.normal), entity.rotation);
        (text.width_factor, text.oblique) = (Some(entity.width_factor), Some(entity.oblique_angle));
        text.horizontal = HORIZONTALS[entity.horizontal_alignment as usize];
        text.vertical = VERTICALS[entity.vertical_alignment as usize];
        (text.is_backward, text.is_upside_down) = ($flags & 2 != 0, $flags & 4 != 0);
        text
    }};
}

/// The bytes of text that an entity has.
pub fn length(entity: &Entity) -> usize {
    let of_attribute =
        |own: &AttributeEntity| own.value.len() + own.embedded_mtext.as_ref().map_or(0, |text| text.value.len());
    match entity {
        Entity::Text(text) => text.value.len(),
        Entity::MText(text) => text.value.len(),
        Entity::Tolerance(frame) => frame.text.len(),
        Entity::MultiLeader(leader) => {
            leader.context.text_string.len()
                + leader.block_attributes.iter().map(|each| 1 + each.text.len()).sum::<usize>()
        }
        Entity::AttributeDefinition(definition) => definition.default_value.len() + definition.tag.len(),
        Entity::AttributeEntity(attribute) => of_attribute(attribute),
        Entity::Insert(insert) => insert.attributes.iter().map(of_attribute).sum(),
        _ => 0,
    }
}

impl Walker<'_> {
    /// False if the entity is of another kind.
    pub fn text(&mut self, entity: &Entity, place: &Place, is_in_block: bool) -> bool {
        match entity {
            Entity::Text(text) => self.line(
                &text.common,
                &text.style,
                line_of!(text, &text.value, text.alignment_point, text.generation_flags),
                place,
            ),
            Entity::MText(text) => self.paragraphs(&text.common, text, place),
            Entity::AttributeEntity(attribute) if !attribute.flags.invisible => self.attribute(attribute, place),
            Entity::AttributeDefinition(definition) if !is_in_block => {
                self.definition(definition, &definition.tag, place)
            }
            Entity::AttributeDefinition(own) if own.flags.constant && !own.flags.invisible => {
                self.definition(own, &own.default_value, place)
            }
            Entity::AttributeEntity(_) | Entity::AttributeDefinition(_) => {}
            Entity::Tolerance(frame) => self.tolerance(frame, place),
            _ => return false,
        }
        true
    }

    pub fn attribute(&mut self, own: &AttributeEntity, place: &Place) {
        match own.embedded_mtext.as_ref().filter(|text| !text.value.is_empty()) {
            Some(text) => self.paragraphs(&own.common, text, place),
            None => self.line(
                &own.common,
                &own.text_style,
                line_of!(own, &own.value, Some(own.alignment_point), own.text_generation_flags),
                place,
            ),
        }
    }

    fn definition(&mut self, own: &AttributeDefinition, value: &str, place: &Place) {
        self.line(
            &own.common,
            &own.text_style,
            line_of!(own, value, Some(own.alignment_point), own.text_generation_flags),
            place,
        );
    }

    fn line(&mut self, common: &EntityCommon, style: &str, mut text: Text, place: &Place) {
        text.height = self.height(text.height, style);
        self.add(common, style, place, place.colors, |style, fonts| text.convert(style, fonts));
    }

    /// A height of zero leaves it to the style, or else to the header.
    fn height(&self, own: f64, style: &str) -> f64 {
        let fixed = || self.document.text_styles.get(style).map(|style| style.height).filter(|&height| height > 0.0);
        if own == 0.0 { fixed().unwrap_or(self.document.header.text_height) } else { own }
    }

    fn paragraphs(&mut self, common: &EntityCommon, own: &entities::MText, place: &Place) {
        let mut text = MText::new(raw(&own.value), self.height(own.height, &own.style));
        (text.position, text.normal) = (vector(own.insertion_point), vector(own.normal));
        text.direction = own.dwg_x_direction.map_or(DVec3::X, vector);
        text.is_vertical = own.drawing_direction == entities::DrawingDirection::TopToBottom;
        (text.attachment, text.width, text.colors) = (own.attachment_point as u8, own.rectangle_width, place.colors);
        (text.line_spacing, text.is_spacing_exact) =
            (own.line_spacing_factor, own.line_spacing_style == LineSpacingStyle::Exactly);
        let (columns, flags) = (&own.column_data, own.background_fill_flags);
        text.columns = (columns.column_type != 0 && columns.width > 0.0).then(|| MTextColumns {
            count: usize::try_from(columns.column_count).ok().filter(|&count| count > 0).unwrap_or(usize::MAX),
            width: columns.width,
            gutter: columns.gutter,
            heights: if columns.heights.is_empty() {
                own.rectangle_height.into_iter().collect()
            } else {
                columns.heights.clone()
            },
        });
        text.mask = (flags & 3 != 0)
            .then(|| if flags & 2 != 0 { self.canvas } else { color(own.background_color, place.colors) });
        (text.has_frame, text.mask_scale) = (flags & 16 != 0, own.background_scale);
        self.add(common, &own.style, place, place.colors, |style, fonts| text.convert(style, fonts));
    }

    fn tolerance(&mut self, own: &entities::Tolerance, place: &Place) {
        let dimensions = self.document.dim_styles.get(&own.dimension_style_name);
        // The style's values can be overridden, by pairs of a group code and a value.
        let overridden = |code: i16| {
            use acadrust::xdata::XDataValue::{Integer16, Real};
            let mut pairs = own.common.extended_data.get_record("ACAD")?.values.windows(2);
            pairs.find_map(|pair| {
                if let [Integer16(key), Real(value)] = *pair { (key == code).then_some(value) } else { None }
            })
        };
        let height = overridden(140).or(dimensions.map(|style| style.dimtxt)).unwrap_or(own.text_height);
        let scale =
            overridden(40).or(dimensions.map(|style| style.dimscale)).filter(|&scale| scale > 0.0).unwrap_or(1.0);
        let style = self.style_name(dimensions.map(|style| style.dimtxsty_handle));
        let mut frame = Tolerance::new(raw(&own.text), height * scale);
        (frame.position, frame.direction, frame.normal) =
            (vector(own.insertion_point), vector(own.direction), vector(own.normal));
        self.add(&own.common, &style, place, place.colors, |style, fonts| frame.convert(style, fonts));
    }

    pub fn leader_text(&mut self, leader: &MultiLeader, place: &Place) {
        let own = &leader.context;
        let mut text = MText::new(raw(&own.text_string), own.text_height);
        (text.position, text.direction, text.normal) =
            (vector(own.text_location), vector(own.text_direction), vector(own.text_normal));
        (text.attachment, text.width, text.has_frame) =
            ((own.text_attachment_point as u8 - 1) % 3 + 1, own.text_width, leader.text_frame);
        (text.line_spacing, text.is_spacing_exact) =
            (own.line_spacing_factor, own.line_spacing_style == LineSpacingStyle::Exactly);
        text.columns = (own.column_type != 0 && own.column_width > 0.0).then(|| MTextColumns {
            count: usize::MAX,
            width: own.column_width,
            gutter: own.column_gutter,
            heights: if own.column_sizes.is_empty() {
                vec![own.text_boundary_height]
            } else {
                own.column_sizes.clone()
            },
        });
        text.mask_scale =
            if leader.text_frame { 1.0 + own.landing_gap / own.text_height } else { own.background_scale_factor };
        let colors = Colors { by_block: place.colors.text, ..place.colors };
        text.colors = Colors { text: color(own.text_color, colors), ..colors };
        text.mask = own
            .background_fill_enabled
            .then(|| if own.background_mask_fill_on { self.canvas } else { color(own.background_fill_color, colors) });
        let style = self.style_name(own.text_style_handle.or(leader.text_style_handle));
        if own.has_text_contents {
            self.add(&leader.common, &style, place, text.colors, |style, fonts| text.convert(style, fonts));
        }
    }

    pub fn leader_attributes(&mut self, leader: &MultiLeader, place: &Place) {
        for attribute in &leader.block_attributes {
            let definition = attribute.attribute_definition_handle.and_then(|handle| self.document.get_entity(handle));
            if let Some(Entity::AttributeDefinition(definition)) = definition {
                self.definition(definition, &attribute.text, place);
            }
        }
    }

    fn style_name(&self, handle: Option<Handle>) -> String {
        handle.and_then(|handle| self.style_names.get(&handle).copied()).unwrap_or("Standard").into()
    }

    fn add(
        &mut self,
        common: &EntityCommon,
        style: &str,
        place: &Place,
        colors: Colors,
        convert: impl FnOnce(&Style, &mut FontMap) -> quadink::Result<Converted>,
    ) {
        let styles = &self.document.text_styles;
        let style = self.styles.entry(style.into()).or_insert_with(|| {
            let Some(own) = styles.get(style).or(styles.get("Standard")) else { return Style::new("") };
            let mut style = Style::new(&own.font_file);
            (style.family, style.big_font) = (own.true_type_font.clone(), own.big_font_file.clone());
            let [italic, is_bold] = [24, 25].map(|bit| own.true_type_font_flags >> bit & 1 == 1);
            style.face = FaceStyle { italic, ..if is_bold { FaceStyle::BOLD } else { FaceStyle::REGULAR } };
            (style.width_factor, style.oblique, style.is_vertical) =
                (own.width_factor, own.oblique_angle, own.is_vertical);
            style
        });
        match convert(style, self.fonts) {
            Ok(converted) if converted.text.trim().is_empty() => {}
            Ok(mut converted) => {
                let (label, map) = (&mut converted.label, place.to_world);
                (label.position, label.color) = (map.transform_point3(label.position).with_z(0.0), colors.text);
                [label.right, label.up] = [label.right, label.up].map(|axis| map.transform_vector3(axis).with_z(0.0));
                self.out.texts.push((common.handle.value(), converted));
            }
            Err(error) => self.warn(common, error),
        }
    }
}
