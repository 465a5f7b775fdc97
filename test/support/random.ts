import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

export function seeded(seed) {
  const generator = xoroshiro128plus(seed);
  const int = (low, high) => uniformInt(generator, low, high);
  const pick = (items) => items[int(0, items.length - 1)];
  const some = (low, high, make) => Array.from({ length: int(low, high) }, (_, index) => make(index));
  return { int, pick, some };
}
