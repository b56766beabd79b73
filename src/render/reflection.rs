//! Holds the shaders' blocks and the Rust structs in step, by reflection.

use std::mem::offset_of;

use spirq::ReflectConfig;
use spirq::ty::Type;
use spirq::var::Variable;

use super::ink::INK_SHADERS;
use super::ink::records::{Mark, Page};
use super::records::{Bar, Constants, Placement, Stretch};
use super::target::{MESH_SHADERS, QUAD_SHADERS};
use crate::glyph::{FormHeader, MeshVertex};

type Layout = (usize, Vec<(String, usize)>);

fn variables(spirv: &[u8]) -> Vec<Variable> {
    // spirq cannot evaluate logic on specialisation constants, and no layout depends on any.
    const OP_SPEC_CONSTANT_OP: u32 = 52;
    let words = ash::util::read_spv(&mut std::io::Cursor::new(spirv)).unwrap();
    let (mut kept, mut rest) = (words[..5].to_vec(), &words[5..]);
    while let Some(instruction) = rest.first().and_then(|first| rest.split_off(..(first >> 16) as usize)) {
        kept.extend(instruction.iter().filter(|_| instruction[0] & 0xffff != OP_SPEC_CONSTANT_OP));
    }
    ReflectConfig::new().spv(kept).ref_all_rscs(true).reflect().unwrap().remove(0).vars
}

fn offsets(of: &Type) -> Vec<(String, usize)> {
    of.as_struct()
        .unwrap()
        .members
        .iter()
        .map(|member| (member.name.clone().unwrap(), member.offset.unwrap()))
        .collect()
}

/// The stride, and the members' offsets, of the array that makes up a storage block.
fn reflected(spirv: &[u8], block: &str) -> Layout {
    let array = variables(spirv).into_iter().find_map(|variable| match variable {
        Variable::Descriptor { ty: Type::Struct(found), .. } if found.name.as_deref() == Some(block) => {
            found.members[0].ty.as_array().cloned()
        }
        _ => None,
    });
    let array = array.unwrap_or_else(|| panic!("no block {block}"));
    (array.stride.unwrap(), offsets(&array.element_ty))
}

fn push_constants(spirv: &[u8]) -> Layout {
    let block =
        variables(spirv).into_iter().find(|variable| matches!(variable, Variable::PushConstant { .. })).unwrap();
    (block.ty().nbyte().unwrap(), offsets(block.ty()))
}

macro_rules! layout {
    ($type:ty: $($field:ident),*) => {
        (size_of::<$type>(), vec![$((stringify!($field).to_owned(), offset_of!($type, $field))),*])
    };
}

#[test]
fn shader_blocks_match_their_structs() {
    for [vertex, _] in [QUAD_SHADERS, MESH_SHADERS] {
        let header = layout!(FormHeader: origin, size, squares_per_em, grid, units_per_cell);
        assert_eq!(reflected(vertex, "Headers"), header);
        assert_eq!(
            reflected(vertex, "Placements"),
            layout!(Placement: origin, x_axis, y_axis, margin, width, color, content, first_quad, flags, first_cut, id, depth_bias, pen_pixels)
        );
        assert_eq!(push_constants(vertex), layout!(Constants: clip_per_pixel, narrowing, depth_step));
    }
    assert_eq!(reflected(QUAD_SHADERS[0], "Stretches"), layout!(Stretch: placements_before, starts));
    assert_eq!(reflected(QUAD_SHADERS[0], "Bars"), layout!(Bar: center, axes, color, id, chance));
    assert_eq!(reflected(INK_SHADERS[0], "Marks"), layout!(Mark: origin, drip, coarse, fine, written, color));
    let page = layout!(Page: clip_from_sheet, clip_from_ground, eye, light, pool, light_color, shininess, ambient, roughness,
        lift, depth_bias, half_size, maps_per_unit, bricks, noise_origin, texels_per_unit, relief, displacement, wander,
        stains, streaks, grain, seed, ems_from_surface, spread, feather, wick, skip, absorption, opacity, emboss, wetness,
        glow, reach, clip_per_pixel);
    assert_eq!(reflected(INK_SHADERS[1], "Pages"), page);
    assert_eq!(reflected(MESH_SHADERS[0], "Vertices"), layout!(MeshVertex: position, uv));
}

#[test]
fn the_ink_shader_knows_how_far_a_field_reaches() {
    assert!(
        include_str!("../../shaders/ink.vert")
            .contains(&format!("FIELD_REACH = {};", crate::glyph::Form::STROKES_REACH))
    );
}
