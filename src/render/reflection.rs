//! Holds the shaders' blocks and the Rust structs in step, by reflection.

use std::mem::offset_of;

use spirq::ReflectConfig;
use spirq::ty::Type;
use spirq::var::Variable;

use super::draw_list::{Instance, Placement};
use super::target::{MESH_SHADERS, QUAD_SHADERS};
use crate::glyph::{FormHeader, MeshVertex};

type Layout = (usize, Vec<(String, usize)>);

/// The stride, and the members' offsets, of the array that makes up a storage block.
fn reflected(spirv: &[u8], block: &str) -> Layout {
    let entry = ReflectConfig::new().spv(spirv).ref_all_rscs(true).reflect().unwrap().remove(0);
    let array = entry.vars.iter().find_map(|variable| match variable {
        Variable::Descriptor { ty: Type::Struct(found), .. } if found.name.as_deref() == Some(block) => {
            found.members[0].ty.as_array()
        }
        _ => None,
    });
    let array = array.unwrap_or_else(|| panic!("no block {block}"));
    let members = &array.element_ty.as_struct().unwrap().members;
    (array.stride.unwrap(), members.iter().map(|m| (m.name.clone().unwrap(), m.offset.unwrap())).collect())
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
        assert_eq!(reflected(vertex, "Placements"), layout!(Placement: origin, x_axis, y_axis, margin, color, boxes));
        assert_eq!(reflected(vertex, "Instances"), layout!(Instance: position, form, placement));
    }
    assert_eq!(reflected(MESH_SHADERS[0], "Vertices"), layout!(MeshVertex: position, uv));
}
