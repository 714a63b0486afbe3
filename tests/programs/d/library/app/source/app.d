module app;

import labels : labeller;
import shelf : Shelf;

void main()
{
    auto shelf = new Shelf;
    auto label = labeller("No. ");
    foreach (i; 0 .. 30)
        shelf.add(label("x"), i);
    assert(shelf.thickPages == 20 * 39 / 2);
}
