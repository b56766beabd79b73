// The exact area of ink in an upright box, from the pieces listed in its cell. src/glyph/cells.rs has the layout.

const uint JOINS_AT_START = 1;
const uint JOINS_AT_END = 2;
const uint LAST = 4;

// The signed area of the unit square that lies left of a quadratic which is monotone in x and y.
float area_left_of(vec2 from, vec2 control, vec2 to) {
    vec2 first = control - from;
    vec2 second = to - control;
    vec2 start = clamp(from, 0.0, 1.0);
    vec2 end = clamp(to, 0.0, 1.0);

    // From each end and along each axis, how far t runs before the square is reached. This form of the quadratic
    // formula does not cancel, and holds for straight lines.
    vec4 gap = abs(vec4(start - from, end - to));
    vec4 near = abs(vec4(first, second));
    vec4 outside = gap / (near + sqrt(max(near * near + (near.zwxy - near) * gap, 1e-20)));
    float enter = min(max(outside.x, outside.y), 1.0);
    float leave = max(1.0 - max(outside.z, outside.w), enter);

    vec2 bend = second - first;
    vec2 low = min(start, end);
    vec2 high = max(start, end);
    vec2 a = clamp(from + enter * (2.0 * first + enter * bend), low, high);
    vec2 b = clamp(from + leave * (2.0 * first + leave * bend), low, high);

    // A parabola's segment is two thirds of its control triangle, which shrinks as the cube of the span of t.
    float span = leave - enter;
    float segment = (first.x * second.y - first.y * second.x) * span * span * span * (1.0 / 3.0);
    float trapezoid = (b.y - a.y) * 0.5 * (a.x + b.x);
    return (a.y - start.y) * start.x + trapezoid + segment + (end.y - b.y) * end.x;
}

// `center` and `sides` are in cells.
float cells_coverage(vec2 center, vec2 sides) {
    vec2 grid = form_grid();
    vec2 cell = clamp(floor(center), vec2(0.0), grid - 1.0);
    uint word = heap[form_start() + index_under(grid.x * grid.y, cell.y * grid.x + cell.x)];
    float coverage = float(int(word << 24) >> 24);
    uint next = word >> 8;
    if (next != 0) {
        vec2 middle = center * units_per_cell();
        vec2 scale = 1.0 / (sides * units_per_cell());
        // In a do-while, SwiftShader goes on adding for the pixels whose lists have ended.
        for (uint entry = 0; (entry & LAST) == 0;) {
            entry = heap[form_start() + next++];
            uint piece = form_start() + (entry >> 8);
            vec2 from = (unpack_pair(heap[piece]) - middle) * scale + 0.5;
            vec2 control = (unpack_pair(heap[piece + 1]) - middle) * scale + 0.5;
            vec2 to = (unpack_pair(heap[piece + 2]) - middle) * scale + 0.5;
            coverage += area_left_of(from, control, to);
            coverage += (entry & JOINS_AT_START) != 0 ? clamp(from.y, 0.0, 1.0) : 0.0;
            coverage -= (entry & JOINS_AT_END) != 0 ? clamp(to.y, 0.0, 1.0) : 0.0;
        }
        // The cell's whole number is only a byte, which hundreds of pieces can overflow.
        coverage -= 256.0 * roundEven(coverage / 256.0);
    }
    return coverage;
}
