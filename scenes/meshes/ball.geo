// A ball around the origin, in millimetres.
// To mesh it: gmsh -3 ball.geo
SetFactory("OpenCASCADE");
Sphere(1) = {0, 0, 0, 50};
Physical Volume("rubber") = {1};
Mesh.MeshSizeMin = 11;
Mesh.MeshSizeMax = 11;
