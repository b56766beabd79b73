use ttf_parser::Face;

/// A font's vertical measures, in ems above the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Metrics {
    /// The top of a line.
    pub ascender: f64,
    /// The bottom of a line; usually negative.
    pub descender: f64,
    /// The distance between baselines that the font asks for.
    pub line_height: f64,
    /// The height of flat capitals.
    pub cap_height: f64,
    /// The height of flat lower-case letters.
    pub x_height: f64,
    /// The top of an underline; usually negative.
    pub underline: f64,
    /// The thickness of an underline, and of other rules.
    pub rule_thickness: f64,
}

impl Metrics {
    /// `top_of` gives the height of a letter's outline, in font units.
    pub(super) fn of(face: &Face, top_of: impl Fn(char) -> Option<f64>) -> Self {
        let units_per_em = f64::from(face.units_per_em());
        let ems = |units: i16| f64::from(units) / units_per_em;
        let (ascender, descender) = match (ems(face.ascender()), ems(face.descender())) {
            (ascender, descender) if ascender > descender => (ascender, descender),
            _ => (0.8, -0.2),
        };
        // Older fonts do not state these heights, so a flat-topped letter is measured.
        let height = |stated: Option<i16>, letter: char| {
            let is_likely = |height: &f64| (0.05..4.0).contains(height);
            stated.map(ems).filter(is_likely).or_else(|| Some(top_of(letter)? / units_per_em).filter(is_likely))
        };
        let underline = face.underline_metrics().filter(|line| line.thickness > 0 && line.position < 0);
        Self {
            underline: underline.map_or(-0.1, |line| ems(line.position)),
            rule_thickness: underline.map_or(0.05, |line| ems(line.thickness)),
            ascender,
            descender,
            line_height: ascender - descender + ems(face.line_gap()).max(0.0),
            cap_height: height(face.capital_height(), 'H').unwrap_or(0.7),
            x_height: height(face.x_height(), 'x').unwrap_or(0.5),
        }
    }
}
