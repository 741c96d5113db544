#include "support/drawing.h"

#include "support/seeded.h"
#include "support/temp_folder.h"

static LIST(Simplex) drawing;

void draw_one(Point a, Point b, Point c) {
    LIST_PUSH(&drawing, (Simplex){a, b, c, 3});
}

static void draw_quad(Point a, Point b, Point c, Point d) {
    draw_one(a, b, c);
    draw_one(a, c, d);
}

static void draw_extruded(const double (*outline)[2], int count, double front, double back) {
    for (int i = 0; i < count; i++) {
        const double *a = outline[0], *b = outline[i], *c = outline[(i + 1) % count];
        draw_quad(point(b[0], b[1], front), point(c[0], c[1], front), point(c[0], c[1], back),
                  point(b[0], b[1], back));
        for (int end = 0; end < 2 && i > 0 && i < count - 1; end++) {
            double z = end ? back : front;
            draw_one(point(a[0], a[1], z), point(b[0], b[1], z), point(c[0], c[1], z));
        }
    }
}

void draw_prism(const double (*outline)[2], int count, double depth) {
    draw_extruded(outline, count, 0, depth);
}

void draw_box(Point low, Point high) {
    const double outline[4][2] = {{low.x, low.y}, {high.x, low.y}, {high.x, high.y}, {low.x, high.y}};
    draw_extruded(outline, 4, low.z, high.z);
}

// The seam is left as sin(2 pi) makes it, as many exporters do.
static Point turned(const double *at, int meridian, int meridians) {
    double angle = 2 * M_PI * meridian / meridians;
    return point(at[0] * cos(angle), at[1], at[0] * sin(angle));
}

void draw_lathe(const double (*profile)[2], int count, int meridians) {
    for (int i = 0; i + 1 < count; i++)
        for (int m = 0; m < meridians; m++)
            draw_quad(turned(profile[i], m, meridians), turned(profile[i + 1], m, meridians),
                      turned(profile[i + 1], m + 1, meridians), turned(profile[i], m + 1, meridians));
}

void draw_ball(double radius, int rings) {
    double(*profile)[2] = pool_allocate(&test_pool, (size_t)rings + 1, sizeof *profile);
    for (int i = 0; i <= rings; i++) {
        profile[i][0] = radius * sin(M_PI * i / rings);
        profile[i][1] = radius * cos(M_PI * i / rings);
    }
    draw_lathe(profile, rings + 1, 2 * rings);
}

Simplex *drawn_triangles(int *count) {
    *count = (int)drawing.count;
    return drawing.items;
}

const char *save_drawing(const char *path) {
    enum { HEADER = 84, RECORD = 50 };
    uint32_t count = (uint32_t)drawing.count;
    char *bytes = POOL_NEW(&test_pool, char, HEADER + RECORD * drawing.count);
    memcpy(bytes + HEADER - sizeof count, &count, sizeof count);
    for (size_t i = 0; i < count; i++) {
        Simplex s = drawing.items[i];
        bool flips = random_number(1) < 0;
        const Point corners[3] = {s.a, flips ? s.c : s.b, flips ? s.b : s.c};
        for (size_t k = 0; k < 3; k++) {
            const float x[3] = {(float)corners[k].x, (float)corners[k].y, (float)corners[k].z};
            memcpy(bytes + HEADER + RECORD * i + sizeof x * (k + 1), x, sizeof x);
        }
    }
    free(drawing.items);
    memset(&drawing, 0, sizeof drawing);
    return temp_write_bytes(path, bytes, HEADER + RECORD * (size_t)count);
}
