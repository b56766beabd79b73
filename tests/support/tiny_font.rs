//! Writes small fonts of 1,000 units an em, in which `A` is glyph 1, `B` is glyph 2, and so on.

pub fn words(values: impl IntoIterator<Item = i32>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u16).to_be_bytes()).collect()
}

/// A glyph of straight contours.
pub fn simple(contours: &[&[(i32, i32)]]) -> Vec<u8> {
    let points = contours.concat();
    let (xs, ys): (Vec<i32>, Vec<i32>) = points.iter().copied().unzip();
    let bounds = [xs.iter().min(), ys.iter().min(), xs.iter().max(), ys.iter().max()].map(|side| *side.unwrap());
    let ends = contours.iter().scan(-1, |end, contour| {
        *end += contour.len() as i32;
        Some(*end)
    });
    let steps =
        |values: &[i32]| words(values.iter().zip([0].iter().chain(values)).map(|(value, before)| value - before));
    [
        words([contours.len() as i32]),
        words(bounds),
        words(ends),
        words([0]),
        vec![1; points.len()],
        steps(&xs),
        steps(&ys),
    ]
    .concat()
}

pub enum Place {
    Offset(i32, i32),
    /// A point of the glyph so far, and the point of the component that goes on it.
    Points(i32, i32),
}

pub fn composite(components: &[(i32, Place)]) -> Vec<u8> {
    let mut bytes = words([-1, 0, 0, 1000, 1000]);
    for (index, (glyph, place)) in components.iter().enumerate() {
        let more = if index + 1 < components.len() { 0x20 } else { 0 };
        bytes.extend(match *place {
            Place::Offset(x, y) => words([3 | more, *glyph, x, y]),
            Place::Points(base, own) => words([1 | more, *glyph, base, own]),
        });
    }
    bytes
}

/// A font of these glyphs, each with its left side bearing. All advance by one em, and glyph 0 is a small square.
pub fn font(glyphs: &[(Vec<u8>, i32)]) -> Vec<u8> {
    file(tables(glyphs))
}

pub type Tables = Vec<(&'static [u8; 4], Vec<u8>)>;

pub fn tables(glyphs: &[(Vec<u8>, i32)]) -> Tables {
    let missing = (simple(&[&[(0, 0), (0, 100), (100, 100), (100, 0)]]), 0);
    let glyphs: Vec<_> = [&missing].into_iter().chain(glyphs).collect();
    let count = glyphs.len() as i32;
    let (mut glyf, mut loca) = (Vec::new(), vec![0]);
    for (glyph, _) in &glyphs {
        glyf.extend(glyph);
        glyf.resize(glyf.len().next_multiple_of(2), 0);
        loca.push(glyf.len() as i32 / 2);
    }
    let head =
        [[1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, 1000].as_slice(), &[0; 8], &[0, 0, 1000, 1000, 0, 8, 2, 0, 0]].concat();
    vec![
        (
            b"cmap",
            words(
                [0, 1, 0, 3, 0, 12, 6, 8 + 2 * count.min(60), 0, 65, count.min(60) - 1]
                    .into_iter()
                    .chain(1..count.min(60)),
            ),
        ),
        (b"glyf", glyf),
        (b"head", words(head)),
        (b"hhea", words([[1, 0, 800, -200].as_slice(), &[0; 13], &[count]].concat())),
        (b"hmtx", words(glyphs.iter().flat_map(|(_, bearing)| [1000, *bearing]))),
        (b"loca", words(loca)),
        (b"maxp", words([0, 0x5000, count])),
    ]
}

pub fn file(mut tables: Tables) -> Vec<u8> {
    tables.sort();
    let (mut directory, mut body) = (words([1, 0, tables.len() as i32, 0, 0, 0]), Vec::new());
    for (tag, table) in &tables {
        directory.extend(*tag);
        directory
            .extend([0, 12 + 16 * tables.len() + body.len(), table.len()].map(|n| (n as u32).to_be_bytes()).concat());
        body.extend(table);
        body.resize(body.len().next_multiple_of(4), 0);
    }
    [directory, body].concat()
}

/// A font whose glyph 1 is this Type 2 charstring, in a `CFF ` table or a `CFF2` one with no axes.
pub fn cff(is_cff2: bool, charstring: &[u8], subroutines: &[Vec<u8>]) -> Vec<u8> {
    let index = |items: &[Vec<u8>]| {
        let count = words([0, items.len() as i32]).split_off(if is_cff2 { 0 } else { 2 });
        let ends = items.iter().scan(1, |end, item| {
            *end += item.len() as i32;
            Some(*end)
        });
        let body = [vec![2], words([1]), words(ends), items.concat()].concat();
        [count, if items.is_empty() { Vec::new() } else { body }].concat()
    };
    let offset = |at: usize, operator: &[u8]| [&[28], &words([at as i32])[..], operator].concat();
    let glyphs = index(&[if is_cff2 { vec![] } else { vec![14] }, charstring.to_vec()]);
    let front = |at: usize| match is_cff2 {
        true => {
            [vec![2, 0, 5, 0, 9], offset(at, &[17]), offset(at + glyphs.len(), &[12, 36]), index(subroutines)].concat()
        }
        false => [vec![1, 0, 4, 2], index(&[b"A".into()]), index(&[offset(at, &[17])]), index(&[]), index(subroutines)]
            .concat(),
    };
    // The one font dictionary of a CFF2 table has an empty private one.
    let table = [front(front(0).len()), glyphs.clone(), index(&[vec![139, 139, 18]])].concat();
    let mut tables = tables(&[(Vec::new(), 0)]);
    tables.retain(|(tag, _)| ![b"glyf", b"loca"].contains(tag));
    file([tables, vec![(if is_cff2 { b"CFF2" } else { b"CFF " }, table)]].concat())
}
