/* Usage: live_blocks COUNT list|doubly|tree. Leaves so many blocks live, and all held. */
#include <stdlib.h>
#include <string.h>

struct node {
    struct node *left, *right;
    long key;
} * root;

static struct node *make_tree(long count)
{
    if (!count)
        return NULL;
    struct node *const node = malloc(sizeof *node);
    *node = (struct node){make_tree((count - 1) / 2), make_tree(count / 2), count};
    return node;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    if (strcmp(argv[2], "tree") == 0)
        return !(root = make_tree(atol(argv[1])));
    const int links_back = strcmp(argv[2], "doubly") == 0;
    for (long key = atol(argv[1]); key; key--) {
        struct node *const node = malloc(sizeof *node);
        *node = (struct node){root, NULL, key};
        if (root && links_back)
            root->right = node;
        root = node;
    }
}
