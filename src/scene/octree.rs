//! The spatial index. Labels are filed by their centres, and each node knows how far its own reach.

use glam::DVec3;

use super::Summary;

const LEAF_SIZE: usize = 64;
/// Coordinates beyond this are filed as if they were at it.
const WORLD: f64 = 1.0e18;

/// Where some labels can be: in a box, or within `reach` logical pixels of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub min: DVec3,
    pub max: DVec3,
    pub reach: f32,
    /// What perspective may add to that.
    pub swell: f32,
}

impl Extent {
    pub const EMPTY: Self = Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY, reach: 0.0, swell: 0.0 };

    pub fn of(summary: &Summary) -> Self {
        let radius = f64::from(summary.radius);
        Self { min: summary.center - radius, max: summary.center + radius, reach: summary.reach, swell: summary.swell }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
            reach: self.reach.max(other.reach),
            swell: self.swell.max(other.swell),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Cube {
    center: DVec3,
    half: f64,
}

impl Cube {
    fn octant(self, point: DVec3) -> usize {
        point.cmpge(self.center).bitmask() as usize
    }

    fn child(self, octant: usize) -> Self {
        let toward = DVec3::from([1, 2, 4].map(|bit| if octant & bit == 0 { -0.5 } else { 0.5 }));
        Self { center: self.center + toward * self.half, half: 0.5 * self.half }
    }
}

#[derive(Debug)]
struct Node {
    extent: Extent,
    /// In a leaf, the slots of its labels.
    slots: Vec<u32>,
    children: Option<Box<[Node; 8]>>,
}

impl Default for Node {
    fn default() -> Self {
        Self { extent: Extent::EMPTY, slots: Vec::new(), children: None }
    }
}

#[derive(Debug, Default)]
pub(super) struct Octree {
    root: Node,
    cube: Cube,
}

fn filed_at(summary: &Summary) -> DVec3 {
    summary.center.min(DVec3::splat(WORLD)).max(DVec3::splat(-WORLD))
}

impl Octree {
    /// `summaries` is indexed by slot, and must not change for a slot while that is in the tree.
    pub fn insert(&mut self, slot: u32, summaries: &mut [Summary]) {
        let point = filed_at(&summaries[slot as usize]);
        if self.root.is_empty() {
            // Corners on a grid of powers of two keep every split exact.
            let half = (point.abs().max_element() * 1e-9).max(1.0).log2().ceil().exp2();
            self.cube = Cube { center: (point / half).floor() * half, half };
        }
        while !(point.cmpge(self.cube.center - self.cube.half) & point.cmplt(self.cube.center + self.cube.half)).all() {
            let Cube { center, half } = self.cube;
            let toward = DVec3::select(point.cmpge(center), DVec3::ONE, DVec3::NEG_ONE);
            self.cube = Cube { center: center + toward * half, half: 2.0 * half };
            if self.root.children.is_some() {
                let (extent, mut children) = (self.root.extent, Box::<[Node; 8]>::default());
                children[self.cube.octant(center)] = std::mem::take(&mut self.root);
                self.root = Node { extent, slots: Vec::new(), children: Some(children) };
            }
        }
        self.root.insert(self.cube, slot, summaries);
    }

    pub fn remove(&mut self, slot: u32, summaries: &mut [Summary]) {
        self.root.remove(self.cube, slot, summaries);
    }

    pub fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    /// Adds to `found` the slots in each leaf that `may_be_seen`, but stops and returns false once there are over `limit`.
    pub fn find(&self, may_be_seen: &impl Fn(&Extent) -> bool, limit: usize, found: &mut Vec<u32>) -> bool {
        self.root.find(may_be_seen, limit, found)
    }
}

impl Node {
    fn is_empty(&self) -> bool {
        self.slots.is_empty() && self.children.is_none()
    }

    fn insert(&mut self, mut cube: Cube, slot: u32, summaries: &mut [Summary]) {
        let (extent, point, mut node) =
            (Extent::of(&summaries[slot as usize]), filed_at(&summaries[slot as usize]), self);
        node.extent = node.extent.union(extent);
        while let Some(ref mut children) = node.children {
            let octant = cube.octant(point);
            (node, cube) = (&mut children[octant], cube.child(octant));
            node.extent = node.extent.union(extent);
        }
        summaries[slot as usize].place = node.slots.len() as u32;
        node.slots.push(slot);
        // Labels in one place cannot be parted, so a leaf of them is tried again only each time that it has doubled.
        let is_due = node.slots.len().is_multiple_of(LEAF_SIZE) && (node.slots.len() / LEAF_SIZE).is_power_of_two();
        let can_halve = cube.half > 1e-12 * (1e-6 + point.abs().max_element());
        if is_due && can_halve && node.slots.iter().any(|&other| filed_at(&summaries[other as usize]) != point) {
            node.children = Some(Box::default());
            std::mem::take(&mut node.slots).into_iter().for_each(|slot| node.insert(cube, slot, summaries));
        }
    }

    fn remove(&mut self, cube: Cube, slot: u32, summaries: &mut [Summary]) {
        if let Some(children) = &mut self.children {
            let octant = cube.octant(filed_at(&summaries[slot as usize]));
            children[octant].remove(cube.child(octant), slot, summaries);
            self.extent = children.iter().fold(Extent::EMPTY, |extent, child| extent.union(child.extent));
            self.children.take_if(|children| children.iter().all(Node::is_empty));
        } else {
            let place = summaries[slot as usize].place;
            self.slots.swap_remove(place as usize);
            self.slots.get(place as usize).inspect(|&&moved| summaries[moved as usize].place = place);
            if self.slots.len() <= LEAF_SIZE {
                self.extent = self
                    .slots
                    .iter()
                    .map(|&slot| Extent::of(&summaries[slot as usize]))
                    .fold(Extent::EMPTY, Extent::union);
            }
        }
    }

    fn find(&self, may_be_seen: &impl Fn(&Extent) -> bool, limit: usize, found: &mut Vec<u32>) -> bool {
        if self.is_empty() || !may_be_seen(&self.extent) {
            return true;
        }
        found.extend(&self.slots);
        found.len() <= limit
            && self.children.iter().flat_map(|all| all.iter()).all(|child| child.find(may_be_seen, limit, found))
    }
}
