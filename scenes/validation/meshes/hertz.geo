// A quarter of a large block, whose cells are smallest where the sphere touches it: at the origin, from +y.
// To mesh it: gmsh -3 hertz.geo
SetFactory("OpenCASCADE");
DefineConstant[size = 1, finest = 0.001, growth = 0.45];
Box(1) = {0, -size, 0, size, size, size};

e = 1e-4;
Physical Volume("block") = {1};
Physical Surface("sym_x") = Surface In BoundingBox{-e, -size - e, -e, e, e, size + e};
Physical Surface("sym_z") = Surface In BoundingBox{-e, -size - e, -e, size + e, e, e};
Physical Surface("bottom") = Surface In BoundingBox{-e, -size - e, -e, size + e, -size + e, size + e};
Field[1] = MathEval;
Field[1].F = Sprintf("%g + %g * Max(0, Sqrt(x^2 + y^2 + z^2) - 0.005)", finest, growth);
Background Field = 1;
Mesh.MeshSizeExtendFromBoundary = 0;
