/* Scalar floating point: bodies that attract each other. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BODIES = 40 };

static struct {
    double place[3], speed[3], mass;
} bodies[BODIES];

static void advance(double time)
{
    for (int i = 0; i < BODIES; i++)
        for (int j = 0; j < BODIES; j++) {
            double apart[3], square = 0.01;
            for (int axis = 0; axis < 3; axis++) {
                apart[axis] = bodies[j].place[axis] - bodies[i].place[axis];
                square += apart[axis] * apart[axis];
            }
            const double pull = time * bodies[j].mass / (square * sqrt(square));
            for (int axis = 0; axis < 3; axis++)
                bodies[i].speed[axis] += pull * apart[axis];
        }
    for (int i = 0; i < BODIES; i++)
        for (int axis = 0; axis < 3; axis++)
            bodies[i].place[axis] += time * bodies[i].speed[axis];
}

int main(int argc, char **argv)
{
    for (int i = 0; i < BODIES; i++) {
        bodies[i].mass = 1 + i % 3;
        for (int axis = 0; axis < 3; axis++)
            bodies[i].place[axis] = sin(7 * i + axis) * 10;
    }
    for (long step = atol(argv[argc - 1]); step; step--)
        advance(0.001);
    printf("%f\n", bodies[0].place[0]);
}
