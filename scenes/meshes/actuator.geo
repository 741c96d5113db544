// Half of a pneumatic finger, in millimetres: a row of chambers on a base, cut along its plane of symmetry, z = 0.
// To mesh it: gmsh -3 actuator.geo
SetFactory("OpenCASCADE");
chambers = 6; chamber = 8; gap = 3; wall = 2; base = 3; height = 14; width = 8; channel = 2;
pitch = chamber + gap;
length = chambers * pitch - gap;

Box(1) = {0, 0, 0, length, base + channel + wall, width};
Box(101) = {wall, base, 0, length - 2 * wall, channel, width - wall};
For i In {1 : chambers}
  Box(1 + i) = {(i - 1) * pitch, 0, 0, chamber, height, width};
  Box(101 + i) = {(i - 1) * pitch + wall, base, 0, chamber - 2 * wall, height - base - wall, width - wall};
EndFor
BooleanUnion(200) = {Volume{1}; Delete;}{Volume{2 : 1 + chambers}; Delete;};
BooleanDifference(201) = {Volume{200}; Delete;}{Volume{101 : 101 + chambers}; Delete;};

e = 1e-3;
Physical Volume("silicone") = {201};
Physical Surface("root") = Surface In BoundingBox{-e, -e, -e, e, height + e, width + e};
Physical Surface("symmetry") = Surface In BoundingBox{-e, -e, -e, length + e, height + e, e};
Physical Surface("cavity") =
  Surface In BoundingBox{wall - e, base - e, -e, length - wall + e, height - wall + e, width - wall + e};
Mesh.MeshSizeMin = 8;
Mesh.MeshSizeMax = 8;
