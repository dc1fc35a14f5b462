# Draws a list of layouts, each with a `baseline` name, as bars on one scale.

def left: 190;
def top: 52;
def pitch: 34;
def pixels: . * 13 | round / 10;
def x: left + pixels;

def box($class; $y; $offset; $size):
    "<rect class=\"\($class)\" x=\"\($offset | x)\" y=\"\($y)\" width=\"\($size | pixels)\" height=\"26\"/>";

def caption($class; $x; $y; $text): @html "<text class=\"\($class)\" x=\"\($x)\" y=\"\($y)\">\($text)</text>";

# Members that have room for their name stand out.
def member($y):
    if (.size | pixels) > (.name | length) * 7 + 2
    then box("large"; $y; .offset; .size), caption("name"; .offset + .size / 2 | x; $y + 17; .name)
    else box("small"; $y; .offset; .size)
    end;

def row($y):
    caption("row"; left - 10; $y + 17; .baseline),
    (.members[] | member($y)),
    box("free"; $y; .size; .pad.headroom),
    caption("spare"; .size + .pad.headroom / 2 | x; $y + 17; "\(.pad.headroom) free");

(map(.pad.limit) | max) as $pad
| (top + length * pitch) as $bottom
| ($pad | x + 30) as $width
| "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 \($width) \($bottom + 28)\" width=\"\($width)\" role=\"img\">",
  @html "<title>The bytes of \(.[0].name) in each build, against its pad of \($pad)</title>",
  "<style>
text { font: 12px system-ui, sans-serif; fill: #58616e; text-anchor: middle; }
.title { font-size: 15px; font-weight: 600; fill: #1b2129; text-anchor: start; }
.row { fill: #1b2129; text-anchor: end; }
.name { font: 11px ui-monospace, Menlo, Consolas, monospace; fill: #1b2129; }
.spare { fill: #166c37; font-weight: 600; }
.large { fill: #aecbf2; stroke: #fff; }
.small { fill: #d3d9e0; stroke: #fff; }
.free { fill: #e5f5ea; stroke: #fff; }
</style>",
  "<rect width=\"100%\" height=\"100%\" rx=\"8\" fill=\"#fff\"/>",
  caption("title"; 20; 30; "\(.[0].name) must fit in \($pad) bytes, in every configuration"),
  (to_entries[] | (top + .key * pitch) as $y | .value | row($y)),
  "<path d=\"M\($pad | x) \(top - 6)V\($bottom - 2)\" stroke=\"#b4231b\" stroke-width=\"2\"/>",
  (range(0; $pad + 1; 64) | caption("tick"; x; $bottom + 12; .)),
  "</svg>"
