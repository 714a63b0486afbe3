// A small ray tracer that spends much of its time in the allocator. Usage: raytracer [OUT [WIDTH]]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

struct Vec {
    double x, y, z;
};

static Vec operator+(Vec a, Vec b)
{
    return {a.x + b.x, a.y + b.y, a.z + b.z};
}

static Vec operator*(Vec a, double factor)
{
    return {a.x * factor, a.y * factor, a.z * factor};
}

static Vec operator-(Vec a, Vec b)
{
    return a + b * -1;
}

static double dot(Vec a, Vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static Vec unit(Vec a)
{
    return a * (1 / std::sqrt(dot(a, a)));
}

struct Ray {
    Vec origin, direction;
};

struct Hit {
    double distance;
    Vec normal, colour;
};

struct Shape {
    virtual ~Shape() = default;
    virtual std::unique_ptr<Hit> intersect(const Ray &ray) const = 0;
};

struct Sphere : Shape {
    Vec centre, colour;
    double radius;

    Sphere(Vec centre, Vec colour, double radius) : centre(centre), colour(colour), radius(radius)
    {
    }

    std::unique_ptr<Hit> intersect(const Ray &ray) const override
    {
        const Vec offset = centre - ray.origin;
        const double along = dot(offset, ray.direction);
        const double square = along * along - dot(offset, offset) + radius * radius;
        if (square < 0 || along - std::sqrt(square) < 1e-6)
            return nullptr;
        const double distance = along - std::sqrt(square);
        const Vec normal = unit(ray.direction * distance - offset);
        return std::make_unique<Hit>(Hit{distance, normal, colour});
    }
};

struct Floor : Shape {
    std::unique_ptr<Hit> intersect(const Ray &ray) const override
    {
        const double distance = -ray.origin.y / ray.direction.y;
        if (ray.direction.y >= 0 || distance < 1e-6)
            return nullptr;
        const Vec point = ray.origin + ray.direction * distance;
        const double shade = long(std::floor(point.x) + std::floor(point.z)) % 2 ? 0.9 : 0.3;
        return std::make_unique<Hit>(Hit{distance, {0, 1, 0}, {shade, shade, shade}});
    }
};

using Scene = std::vector<std::shared_ptr<Shape>>;

// The scene is copied, and every hit gets a block of its own: vgprof shows what each costs.
static std::vector<std::unique_ptr<Hit>> find_hits(Scene scene, const Ray &ray)
{
    std::vector<std::unique_ptr<Hit>> hits;
    for (const auto &shape : scene)
        if (auto hit = shape->intersect(ray))
            hits.push_back(std::move(hit));
    return hits;
}

static Vec trace(const Scene &scene, const Ray &ray, int bounces)
{
    const auto hits = find_hits(scene, ray);
    if (hits.empty())
        return {0.5, 0.7, 1};
    const Hit &hit = **std::min_element(hits.begin(), hits.end(),
                                        [](auto &a, auto &b) { return a->distance < b->distance; });
    const Vec point = ray.origin + ray.direction * hit.distance;
    const Vec sun = unit({-1, 2, -1});
    const bool is_lit = find_hits(scene, {point, sun}).empty();
    const Vec colour = hit.colour * (0.2 + is_lit * 0.8 * std::max(0.0, dot(hit.normal, sun)));
    if (bounces == 0)
        return colour;
    const Vec reflected = ray.direction - hit.normal * (2 * dot(ray.direction, hit.normal));
    return colour * 0.7 + trace(scene, {point, reflected}, bounces - 1) * 0.3;
}

static std::vector<unsigned char> render(const Scene &scene, int width)
{
    std::vector<unsigned char> image;
    for (int row = 0; row < width; row++) {
        for (int column = 0; column < width; column++) {
            const Vec direction = unit({column - width / 2.0, width / 2.0 - row, 1.0 * width});
            const Vec colour = trace(scene, {{0, 1.5, -6}, direction}, 3);
            for (double channel : {colour.x, colour.y, colour.z})
                image.push_back(255 * channel);
        }
    }
    return image;
}

int main(int argc, char **argv)
{
    const char *path = argc > 1 ? argv[1] : "raytracer.ppm";
    const int width = argc > 2 ? std::atoi(argv[2]) : 200;

    Scene scene{std::make_shared<Floor>()};
    for (int i = -1; i <= 1; i++)
        scene.push_back(std::make_shared<Sphere>(Vec{2.0 * i, 1, 1.0 * i * i},
                                                 Vec{0.5 - i / 2.0, 0.4, 0.5 + i / 2.0}, 1));
    const auto image = render(scene, width);

    std::FILE *file = std::fopen(path, "wb");
    if (!file) {
        std::perror(path);
        return 1;
    }
    std::fprintf(file, "P6 %d %d 255\n", width, width);
    std::fwrite(image.data(), 1, image.size(), file);
    return std::fclose(file) != 0;
}
