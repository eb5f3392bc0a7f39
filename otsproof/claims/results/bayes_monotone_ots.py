"""With a right prior and uniform sampling, the OTS Bayes curve never rises."""

from otsproof.claims import premises
from otsproof.claims.cases import Sizes
from otsproof.claims.claim import Claim, Example, Generation
from otsproof.claims.premises import says
from otsproof.claims.results._examples import NOISY_OPPOSITES

claim = Claim(
    source="§4, after Theorem 1",
    setting=(premises.ots_test,),
    premises=(premises.uniform_sampling, premises.true_prior),
    conclusion=says("bayes(m + 1) <= bayes(m)"),
    draws=Generation(inputs="2..5", sizes=Sizes(ahead=1)),
    rests_on=("lemma-2", "theorem-1"),
    argument=r"""
In distinct inputs, and in draws while m + 1 < n, dropping the last pair is a refinement by
Lemma 2, and Theorem 1 applies. For more draws Lemma 2 is false, so the paper's proof has a gap
there. The result survives, by the argument below. It uses only that the cost of a row is
homogeneous, and that merging rows never lowers it.

Take training inputs with k seen and u = n − k unseen. Let $`T_m`$ be the unnormalised cost after m
more draws, summed over all labels. Split $`T_{m+1}`$ by the *first* of its draws into
$`\mathrm{Old}_m`$, where that is a repeat, and $`\mathrm{New}_m`$. Define the rates

```math
h_m(1) = n - 1, \qquad h_0(u) = n, \qquad
h_{m+1}(u) = k + \big(h_m(u) - k\big)\, \frac{h_m(u-1)}{h_m(u)} \qquad (u \ge 2).
```

1. $`h_{m+1}(u)`$ is a weighted mean of $`h_m(u-1)`$ and $`h_m(u)`$. So h grows with u.
2. A repeat never hurts: it leaves the test point's distribution alone, and its label refines the
   table. So $`\mathrm{Old}_m \le k\, T_m`$.
3. $`\mathrm{New}_m \le (h_m(u) - k)\, T_m`$, by induction on m. For m = 0 this is Lemma 2's
   counting step. For m + 1 there are two bounds. Forgetting the second draw gives
   $`\mathrm{New}_{m+1} \le h_m(u-1)\, \mathrm{New}_m`$. Forgetting the first draw instead, when the
   second is one of the k, gives
   $`\mathrm{New}_{m+1} \le (h_m(u) - k)\, \mathrm{Old}_m + (h_m(u-1) - k)\, \mathrm{New}_m`$. Mix
   them, with the weight $`h_m(u-1)/h_m(u)`$ on the latter.
4. So from no data, $`T_{m+1} \le h_m(n)\, T_m`$. The same bound holds for the mass of the table and
   for its negative, so the mass grows by exactly $`h_m(n)`$. The cost, their quotient, cannot rise.
""",
    example=Example("Two inputs, and many more draws than that.", NOISY_OPPOSITES, upto=5),
)
