// A lobe of soft tissue with a flat underside and a lump inside, in millimetres.
// To mesh it: gmsh -3 organ.geo
SetFactory("OpenCASCADE");
Sphere(1) = {0, 0, 0, 1};
Rotate {{0, 1, 0}, {0, 0, 0}, Pi / 2} {Volume{1};}
Rotate {{1, 0, 0}, {0, 0, 0}, Pi} {Volume{1};}
Dilate {{0, 0, 0}, {60, 30, 40}} {Volume{1};}
Box(2) = {-100, -100, -100, 200, 90, 200};
BooleanDifference(3) = {Volume{1}; Delete;}{Volume{2}; Delete;};
Sphere(4) = {20, 12, 0, 10};
BooleanFragments{Volume{3, 4}; Delete;}{}

lump() = Volume In BoundingBox{9, 1, -11, 31, 23, 11};
tissue() = Volume{:};
tissue() -= lump();
Physical Volume("tissue") = tissue();
Physical Volume("lump") = lump();
Physical Surface("underside") = Surface In BoundingBox{-100, -11, -100, 100, -9, 100};

// The cells are smallest at the top, where the probe lands.
Field[1] = MathEval;
Field[1].F = "5 + 0.35 * Max(0, Sqrt(x^2 + (y - 30)^2 + z^2) - 8)";
Background Field = 1;
Mesh.MeshSizeMax = 14;
Mesh.MeshSizeExtendFromBoundary = 0;
