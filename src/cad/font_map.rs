//! Finds the fonts that a drawing names, or the nearest to them.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Style, font_names as names};
use crate::{Error, FaceStyle, Font, Fonts, InstalledFace, Result};

const STROKE_ENDINGS: [&str; 3] = ["shx", "lff", "shp"];
const OUTLINE_ENDINGS: [&str; 6] = ["ttf", "otf", "ttc", "otc", "woff", "woff2"];

/// A font that was asked for and not found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Substitution {
    /// Its name in the drawing.
    pub wanted: String,
    /// The name of the font in its place; `None` for a big font, whose characters come from any font that has them.
    pub used: Option<String>,
    /// Why a file of that name could not be used, if there is one.
    pub problem: Option<String>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Chosen {
    pub fonts: Fonts,
    pub is_substituted: bool,
    /// What gives a substitute the widths of the font that it stands for.
    pub width_factor: f64,
    /// Whether letters stand for the signs of tolerancing.
    pub is_symbolic: bool,
}

/// A font's file in one of the folders.
#[derive(Debug)]
struct Listed {
    name: Name,
    path: PathBuf,
    /// Its families in lower case, and its style. They are read only when a family is looked for.
    contents: OnceCell<Option<([String; 2], FaceStyle)>>,
}

/// The last part of a path, in lower case.
#[derive(Debug, PartialEq)]
struct Name {
    stem: String,
    ending: Option<&'static str>,
}

impl Name {
    fn new(path: &str) -> Self {
        let name = path.trim().rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
        let split = |&ending: &&'static str| Some((name.strip_suffix(ending)?.strip_suffix('.')?, Some(ending)));
        let (stem, ending) = STROKE_ENDINGS.iter().chain(&OUTLINE_ENDINGS).find_map(split).unwrap_or((&name, None));
        Self { stem: stem.into(), ending }
    }

    fn is_stroked(&self) -> Option<bool> {
        self.ending.map(|ending| STROKE_ENDINGS.contains(&ending))
    }
}

/// Chooses fonts for the names in a drawing, in any letter case. Keep one for each drawing.
///
/// It tries the caller's own choices; files and families in its folders; those installed; a twin with the same widths; and
/// last, the bundled stroke font for a stroke font or a plain sans serif for any other. Only the last part of a path counts,
/// so no name reaches outside the folders.
#[derive(Default)]
pub struct FontMap {
    /// The drawing's Windows code page, such as 936, for its SHX fonts.
    pub code_page: Option<u16>,
    files: Vec<Listed>,
    choices: FxHashMap<String, Font>,
    installed: OnceCell<Vec<InstalledFace>>,
    chosen: FxHashMap<([String; 3], FaceStyle), Chosen>,
    /// By path and code page.
    opened: FxHashMap<(PathBuf, Option<u16>), Result<Font, String>>,
    substitutions: Vec<Substitution>,
    /// The stems of their names.
    reported: FxHashSet<String>,
}

impl FontMap {
    /// After this many different fonts, any other gets a substitute without being looked for.
    const MAX_FONTS: usize = 4096;

    /// Looks in a folder too, after those added before, but not in the folders within it.
    pub fn add_folder(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        self.list(folder.as_ref(), true)
    }

    /// The same for the drawing's own folder, which may be a stranger's: links in it are not followed.
    pub fn add_drawing_folder(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        self.list(folder.as_ref(), false)
    }

    fn list(&mut self, folder: &Path, follows_links: bool) -> Result<()> {
        let entries = folder
            .read_dir()
            .map_err(|error| Error::Invalid(format!("cannot list the fonts in {folder:?}: {error}")))?;
        let entries =
            entries.flatten().filter(|entry| follows_links || entry.file_type().is_ok_and(|kind| kind.is_file()));
        let listed = entries.map(|entry| Listed {
            name: Name::new(&entry.file_name().to_string_lossy()),
            path: entry.path(),
            contents: OnceCell::new(),
        });
        let first = self.files.len();
        self.files.extend(listed.filter(|file| file.name.ending.is_some_and(|ending| ending != "shp")));
        self.files[first..].sort_by(|a, b| a.path.cmp(&b.path));
        self.chosen.clear();
        Ok(())
    }

    /// Uses `font` wherever a drawing names this file or family, with or without its ending.
    pub fn set(&mut self, name: &str, font: Font) {
        self.choices.insert(Name::new(name).stem, font);
        self.chosen.clear();
    }

    /// Each font so far that was not found, once.
    pub fn substitutions(&self) -> &[Substitution] {
        &self.substitutions
    }

    pub(super) fn choose_for(&mut self, style: &Style) -> Chosen {
        match &style.fonts {
            Some(fonts) => {
                Chosen { fonts: fonts.clone(), is_substituted: false, width_factor: 1.0, is_symbolic: false }
            }
            None if style.font.is_empty() && style.family.is_empty() => {
                self.choose("txt", "", style.face, &style.big_font)
            }
            None => self.choose(&style.font, &style.family, style.face, &style.big_font),
        }
    }

    pub(super) fn choose(&mut self, file: &str, family: &str, face: FaceStyle, big_font: &str) -> Chosen {
        let key = ([file, family, big_font].map(str::to_owned), face);
        if let Some(chosen) = self.chosen.get(&key) {
            return chosen.clone();
        }
        if self.chosen.len() >= Self::MAX_FONTS {
            let problem = format!("the drawing names more than the limit of {} fonts", Self::MAX_FONTS);
            self.report("any more", Some(Font::bundled().name().into()), Some(problem));
            return Chosen { fonts: Fonts::default(), is_substituted: true, width_factor: 1.0, is_symbolic: false };
        }
        let wanted = if file.is_empty() { family } else { file };
        let (name, mut problem) = (Name::new(wanted), None);
        let (family, face) = match names::family_of_file(&name.stem).filter(|_| name.is_stroked() != Some(true)) {
            Some((own, own_face)) => (own, if own_face == FaceStyle::REGULAR { face } else { own_face }),
            None => (if family.is_empty() || family == wanted { &name.stem } else { family }, face),
        };
        let is_symbolic = names::is_symbolic(&name.stem) && !self.choices.contains_key(&name.stem);
        let found = is_symbolic.then(Font::bundled_strokes).or_else(|| self.find(&name, family, face, &mut problem));
        let is_substituted = found.is_none();
        let font = found.unwrap_or_else(|| {
            let is_bare_file = !file.is_empty() && names::twins(family).is_empty();
            let font = if name.is_stroked().unwrap_or(is_bare_file) || names::is_stroke_family(&name.stem) {
                let twin = STROKE_ENDINGS.iter().find_map(|&ending| {
                    self.in_folders(&Name { stem: name.stem.clone(), ending: Some(ending) }, &mut None)
                });
                twin.unwrap_or_else(Font::bundled_strokes)
            } else {
                let mut twins = names::twins(family).iter().chain(names::SANS);
                twins.find_map(|twin| self.of_family(twin, face)).unwrap_or_else(|| Font::bundled().styled(face))
            };
            self.report(wanted, Some(font.name().into()), problem);
            font
        });
        let original = names::cap_height(family).filter(|_| is_substituted && !font.is_stroke_font());
        let width_factor = original.map_or(1.0, |original| font.metrics().cap_height / original);
        let mut chosen = Chosen { fonts: font.into(), is_substituted, width_factor, is_symbolic };
        if !big_font.trim().is_empty() {
            let (name, mut problem) = (Name::new(big_font), None);
            match self.choices.get(&name.stem).cloned().or_else(|| self.in_folders(&name, &mut problem)) {
                Some(font) => chosen.fonts = chosen.fonts.or(font),
                None => self.report(big_font, None, problem),
            }
        }
        self.chosen.insert(key, chosen.clone());
        chosen
    }

    fn report(&mut self, wanted: &str, used: Option<String>, problem: Option<String>) {
        if self.reported.insert(Name::new(wanted).stem) {
            self.substitutions.push(Substitution { wanted: wanted.trim().into(), used, problem });
        }
    }

    fn find(&mut self, name: &Name, family: &str, face: FaceStyle, problem: &mut Option<String>) -> Option<Font> {
        let choice = [&name.stem, &family.to_lowercase()].into_iter().find_map(|key| self.choices.get(key));
        let restyled = |font: Font| if face == FaceStyle::REGULAR { font } else { font.styled(face) };
        if let Some(font) = choice.cloned().or_else(|| {
            (name.ending.is_some() || face == FaceStyle::REGULAR).then(|| self.in_folders(name, problem))?
        }) {
            return Some(restyled(font));
        }
        if name.is_stroked() == Some(true) || names::is_stroke_family(&name.stem) {
            return self.in_folders(name, problem);
        }
        self.of_family(family, face).or_else(|| self.in_folders(name, problem).map(restyled)).or_else(|| {
            let is_named = |path: &&PathBuf| Name::new(&path.to_string_lossy()).stem == name.stem;
            let installed = self.installed.get_or_init(Font::list_installed);
            let path = installed.iter().filter_map(|face| face.path.as_ref()).find(is_named)?.clone();
            self.open(&path, None).ok().map(restyled)
        })
    }

    fn in_folders(&mut self, name: &Name, problem: &mut Option<String>) -> Option<Font> {
        let is_named = |file: &&Listed| {
            file.name.stem == name.stem && name.ending.is_none_or(|ending| file.name.ending == Some(ending))
        };
        let (path, code_page) = (self.files.iter().find(is_named)?.path.clone(), names::code_page(&name.stem));
        self.open(&path, code_page.or(self.code_page)).map_err(|reason| *problem = Some(reason)).ok()
    }

    fn of_family(&mut self, family: &str, face: FaceStyle) -> Option<Font> {
        let wanted = family.to_lowercase();
        let members = self.files.iter().filter(|file| file.name.is_stroked() == Some(false)).filter_map(|file| {
            let read = || {
                Font::open(&file.path).ok().map(|font| (font.families().map(|name| name.to_lowercase()), font.style()))
            };
            let (families, own) = file.contents.get_or_init(read).as_ref()?;
            families
                .contains(&wanted)
                .then(|| ((own.italic != face.italic, own.weight.abs_diff(face.weight)), file.path.clone()))
        });
        let nearest = members.min().and_then(|(_, path)| self.open(&path, None).ok());
        nearest.map(|font| font.styled(face)).or_else(|| Font::installed_as(family, face).ok())
    }

    fn open(&mut self, path: &Path, code_page: Option<u16>) -> Result<Font, String> {
        if !self.opened.contains_key(&(path.into(), code_page)) {
            let font = match code_page {
                Some(code_page) => self.open(path, None).map(|font| font.in_code_page(code_page)),
                None => Font::open(path).map_err(|error| error.to_string()),
            };
            self.opened.insert((path.into(), code_page), font);
        }
        self.opened[&(path.into(), code_page)].clone()
    }
}
