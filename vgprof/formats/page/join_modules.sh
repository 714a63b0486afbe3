#!/bin/sh
# Usage: join_modules.sh MODULE.js...
# Prints the modules as one script, since a page that is one file cannot import. Each keeps its own
# scope. A module imports with `import { a } from "./b.js";`, and ends in `export { c };`.
set -e
echo '"use strict";'
echo 'const modules = {};'
for file; do
    echo '{'
    sed -e 's/^import {/const {/' \
        -e 's|} from "\./\(.*\)\.js";$|} = modules.\1;|' \
        -e "s/^export {/modules.$(basename "$file" .js) = {/" "$file"
    echo '}'
done
