//! HarfBuzz, loaded at run time.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::path::Path;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use crate::font::FontFile;

type Handle = *mut c_void;

const GLSL: c_int = 1;
const READ_ONLY: c_int = 1;

#[derive(Clone, Copy)]
#[repr(C)]
pub enum Stage {
    Vertex,
    Fragment,
}

/// In font units, with y up: from the top left corner, so the height is negative.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Extents {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        pub struct Library {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
            _loaded: libloading::Library,
        }

        impl Library {
            /// # Safety
            /// `path` is libharfbuzz-gpu, through which the functions of libharfbuzz are found too.
            unsafe fn open(path: &Path) -> Result<Self, libloading::Error> {
                // SAFETY: the caller's contract, and the types are those in HarfBuzz's headers.
                unsafe {
                    let loaded = libloading::Library::new(path)?;
                    Ok(Self { $($name: *loaded.get(stringify!($name).as_bytes())?,)* _loaded: loaded })
                }
            }
        }
    };
}

functions! {
    hb_version_string() -> *const c_char;
    hb_blob_create(*const u8, c_uint, c_int, Handle, Handle) -> Handle;
    hb_blob_get_data(Handle, *mut c_uint) -> *const u8;
    hb_blob_destroy(Handle);
    hb_face_create(Handle, c_uint) -> Handle;
    hb_face_get_upem(Handle) -> c_uint;
    hb_face_destroy(Handle);
    hb_font_create(Handle) -> Handle;
    hb_font_destroy(Handle);
    hb_gpu_shader_source(Stage, c_int) -> *const c_char;
    hb_gpu_draw_shader_source(Stage, c_int) -> *const c_char;
    hb_gpu_draw_create_or_fail() -> Handle;
    hb_gpu_draw_glyph(Handle, Handle, u32);
    hb_gpu_draw_encode(Handle, *mut Extents) -> Handle;
    hb_gpu_draw_clear(Handle);
    hb_gpu_draw_recycle_blob(Handle, Handle);
    hb_gpu_draw_destroy(Handle);
}

impl Library {
    pub fn load(folder: Option<&Path>) -> Result<Self> {
        let name = if cfg!(target_os = "macos") { "libharfbuzz-gpu.0.dylib" } else { "libharfbuzz-gpu.so.0" };
        // SAFETY: the user vouches for the folder.
        unsafe { Self::open(&folder.unwrap_or(Path::new("")).join(name)) }
            .context("hb-gpu needs HarfBuzz 14.2 or later: name its folder with --harfbuzz, or run scripts/bench")
    }

    pub fn version(&self) -> String {
        // SAFETY: it returns a static string.
        unsafe { string((self.hb_version_string)()) }
    }

    /// The GLSL functions that a stage's `main` calls.
    pub fn shader_source(&self, stage: Stage) -> String {
        // SAFETY: each returns a static string or null.
        unsafe {
            string((self.hb_gpu_shader_source)(stage, GLSL)) + &string((self.hb_gpu_draw_shader_source)(stage, GLSL))
        }
    }
}

/// # Safety
/// `text` is null or a C string.
unsafe fn string(text: *const c_char) -> String {
    // SAFETY: the caller's contract.
    if text.is_null() { String::new() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy().into() }
}

/// Turns one font's glyphs into what the shader reads.
pub struct Encoder {
    pub units_per_em: f64,
    font: Handle,
    draw: Handle,
    library: Rc<Library>,
    _file: FontFile,
}

impl Encoder {
    pub fn new(library: &Rc<Library>, file: &FontFile) -> Result<Self> {
        let (bytes, null) = (file.as_ref(), std::ptr::null_mut());
        // SAFETY: the bytes are kept for as long as the font, which holds its own references to the face and the blob.
        unsafe {
            let draw = (library.hb_gpu_draw_create_or_fail)();
            ensure!(!draw.is_null(), "hb-gpu cannot make an encoder");
            let blob = (library.hb_blob_create)(bytes.as_ptr(), bytes.len().try_into()?, READ_ONLY, null, null);
            let face = (library.hb_face_create)(blob, 0);
            let (font, units_per_em) = ((library.hb_font_create)(face), (library.hb_face_get_upem)(face).into());
            (library.hb_face_destroy)(face);
            (library.hb_blob_destroy)(blob);
            Ok(Self { units_per_em, font, draw, library: library.clone(), _file: file.clone() })
        }
    }

    /// Appends a glyph's texels to `atlas`.
    pub fn encode(&mut self, glyph: u32, atlas: &mut Vec<u8>) -> Result<Extents> {
        let (library, mut extents, mut length) = (&self.library, Extents::default(), 0);
        // SAFETY: the handles are live, and the blob is copied before it is handed back.
        unsafe {
            (library.hb_gpu_draw_clear)(self.draw);
            (library.hb_gpu_draw_glyph)(self.draw, self.font, glyph);
            let blob = (library.hb_gpu_draw_encode)(self.draw, &mut extents);
            ensure!(!blob.is_null(), "hb-gpu cannot encode glyph {glyph}");
            let data = (library.hb_blob_get_data)(blob, &mut length);
            if length > 0 {
                atlas.extend_from_slice(std::slice::from_raw_parts(data, length as usize));
            }
            (library.hb_gpu_draw_recycle_blob)(self.draw, blob);
        }
        Ok(extents)
    }
}

impl Drop for Encoder {
    fn drop(&mut self) {
        // SAFETY: these are the only references.
        unsafe {
            (self.library.hb_gpu_draw_destroy)(self.draw);
            (self.library.hb_font_destroy)(self.font);
        }
    }
}
