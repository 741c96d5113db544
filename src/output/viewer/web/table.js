// A CSV file's columns, each with its name, its texts and its numbers, which are NaN where a text is none.

function readColumns(table) {
  const unguarded = (text) => text.replace(/^'(?=\s*[=+\-@])/, ""); // the apostrophe is for spreadsheets
  return table.columns.map((name, index) => {
    const texts = table.rows.map((row) => unguarded(row[index]));
    return { name: unguarded(name), texts, numbers: texts.map((text) => (text ? Number(text) : NaN)) };
  });
}

// Of the finite numbers in some lists; [Infinity, -Infinity] if there are none.
function extent(lists) {
  let low = Infinity,
    high = -Infinity;
  for (const numbers of lists) {
    for (const number of numbers) {
      if (!Number.isFinite(number)) continue;
      low = Math.min(low, number);
      high = Math.max(high, number);
    }
  }
  return [low, high];
}

// The item with the highest score, or the first of equals.
function best(items, score) {
  const scores = items.map(score);
  return items[Math.max(0, scores.indexOf(extent([scores])[1]))];
}

// The index of the number that is nearest to `wanted`.
function nearest(numbers, wanted) {
  return best([...numbers.keys()], (index) => -Math.abs(numbers[index] - wanted));
}
