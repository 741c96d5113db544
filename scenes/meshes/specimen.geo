// A dumbbell for a tensile test, in millimetres: the part between the grips.
// To mesh it: gmsh -3 specimen.geo
SetFactory("OpenCASCADE");
length = 60; width = 16; thickness = 2; neck = 6; gauge = 20; radius = 14;

Box(1) = {-length / 2, -width / 2, 0, length, width, thickness};
For side In {-1 : 1 : 2}
  y = side * (neck / 2 + radius);
  Box(2) = {-gauge / 2, y - radius, 0, gauge, 2 * radius, thickness};
  Cylinder(3) = {-gauge / 2, y, 0, 0, 0, thickness, radius};
  Cylinder(4) = {gauge / 2, y, 0, 0, 0, thickness, radius};
  BooleanDifference{Volume{1}; Delete;}{Volume{2 : 4}; Delete;}
EndFor

e = 1e-3;
Physical Volume("rubber") = {1};
Physical Surface("left") = Surface In BoundingBox{-length / 2 - e, -width, -e, -length / 2 + e, width, thickness + e};
Physical Surface("right") = Surface In BoundingBox{length / 2 - e, -width, -e, length / 2 + e, width, thickness + e};
Mesh.MeshSizeMin = 5;
Mesh.MeshSizeMax = 5;
