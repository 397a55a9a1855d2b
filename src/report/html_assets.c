/* The style sheet and the script that every page carries. The page reads well without the script,
 * which adds only the values on hover and the buttons that save a plot. */
#include "report/html.h"
#include "report/palette.h"

static const char style[] =
    "*{box-sizing:border-box}\n"
    "body{margin:0;background:var(--paper);color:var(--ink);overflow-wrap:anywhere;"
    "font:16px/1.55 system-ui,-apple-system,Helvetica,Arial,sans-serif}\n"
    "main{max-width:52rem;margin:0 auto;padding:2.5rem 1rem 3rem}\n"
    "h1{font-size:1rem;font-weight:600;color:var(--muted);margin:0}\n"
    "h2{font-size:1.15rem;margin:2.4rem 0 .6rem;padding-top:1rem;"
    "border-top:1px solid var(--rule)}\n"
    "p{margin:1rem 0 0}\n"
    "p.more{margin-top:.35rem}\n"
    ".answer{font-size:1.15rem;font-weight:600;margin-top:2rem}\n"
    "h1+.answer{font-size:1.5rem;line-height:1.3;margin:.5rem 0 .8rem}\n"
    ".aside,figcaption,footer,dt{color:var(--muted);font-size:.875rem}\n"
    "pre{font:.85rem/1.5 ui-monospace,Menlo,Consolas,monospace;margin:.6rem 0;padding:.6rem .8rem;"
    "overflow-x:auto;border:1px solid var(--rule);border-radius:6px}\n"
    ".warnings{margin:1.5rem 0;padding:.1rem 0 .1rem 1rem;border-left:4px solid var(--c1);"
    "font-size:.94rem}\n"
    ".warnings p{margin:.4rem 0}\n"
    ".warnings pre{border:0;padding:0;margin:.2rem 0 .6rem;white-space:pre-wrap;"
    "color:var(--muted)}\n"
    /* A wide table may use both margins. A shadow, which a cover hides at the end of the
     * scroll, shows where there is still more. */
    ".table{margin:1rem 0;overflow:auto;width:max-content;min-width:100%;"
    "max-width:max(100%,100vw - 3rem);position:relative;left:50%;transform:translateX(-50%);"
    "transform:translateX(round(-50%,1px));"
    "background:linear-gradient(var(--paper) 0 0) right/1rem 100% no-repeat local,"
    "linear-gradient(to left,#8888,#8880) right/.8rem 100% no-repeat}\n"
    ".tall{max-height:27rem}\n"
    "table{border-collapse:collapse;font-size:.9rem;font-variant-numeric:tabular-nums}\n"
    "th,td{padding:.3rem .6rem;text-align:left;white-space:nowrap;vertical-align:baseline;"
    "border-bottom:1px solid var(--rule)}\n"
    "tr>:first-child{padding-left:0}\n"
    "th{position:sticky;top:0;background:var(--paper);white-space:normal;overflow-wrap:normal;"
    "vertical-align:bottom;box-shadow:inset 0 -1px var(--muted)}\n"
    ".faint{color:var(--muted);background:#8881;font-style:italic}\n"
    ".n{text-align:right}\n"
    ".long{white-space:normal;min-width:14rem}\n"
    "dl{display:grid;grid-template-columns:fit-content(35%) 1fr;gap:.25rem 1.2rem;"
    "align-items:baseline;font-size:.94rem}\n"
    "dt{overflow-wrap:normal}dd{margin:0}\n"
    "summary{cursor:pointer;color:var(--muted)}.data{margin-top:2rem}\n"
    "footer{margin-top:3rem}\n"
    "figure{margin:2rem 0;position:relative;break-inside:avoid}\n"
    "figure svg{display:block;width:100%;height:auto;touch-action:pan-y pinch-zoom}\n"
    "figure .narrow{display:none;max-width:28rem}\n"
    "figcaption{display:flex;gap:1rem;justify-content:space-between;align-items:start}\n"
    "button{font:inherit;color:inherit;background:none;border:1px solid var(--rule);"
    "border-radius:6px;padding:.15rem .6rem;cursor:pointer;white-space:nowrap}\n"
    "button:hover{border-color:var(--muted)}\n"
    ".tip,.spot{position:absolute;pointer-events:none}\n"
    ".tip{z-index:1;width:max-content;max-width:min(22rem,100%);padding:.3rem .6rem;"
    "font-size:.82rem;line-height:1.4;white-space:pre-line;border-radius:6px;"
    "background:var(--ink);color:var(--paper)}\n"
    ".spot{border:1.5px solid var(--ink);border-radius:6px}\n"
    "@media screen and (max-width:36rem){figure .wide{display:none}figure .narrow{display:block}"
    "main{padding-top:1.2rem}h1+.answer{font-size:1.25rem}}\n"
    "@media print{body{font-size:10.5pt}main{padding:0;max-width:none}"
    "button,.tip,.spot,.data:not([open]){display:none}h2{break-after:avoid}"
    "tr{break-inside:avoid}.table{max-height:none;overflow:visible;width:auto;left:0;"
    "transform:none}th{position:static}"
    "table{font-size:8pt}th,td{white-space:normal;padding:.2rem .4rem}.long{min-width:0}"
    "pre{white-space:pre-wrap}}\n";

static void write_colours(FILE *stream, bool dark) {
    fprintf(stream, ":root{color-scheme:%s", dark ? "dark" : "light");
    for (size_t i = 0; i < WT_COLOURS; i++) {
        fprintf(stream, ";--%s:%s", wt_palette[i].name,
                dark ? wt_palette[i].dark : wt_palette[i].light);
    }
    fputs("}\n", stream);
}

void wt_html_style(FILE *stream) {
    fputs("<style>\n", stream);
    write_colours(stream, false);
    fputs("@media screen and (prefers-color-scheme:dark){", stream);
    write_colours(stream, true);
    for (size_t i = 0; i < WT_COLOURS; i++) {
        fprintf(stream, "svg .%s{color:var(--%s)}", wt_palette[i].name, wt_palette[i].name);
    }
    fprintf(stream, "}\n%s</style>\n", style);
}

/* It reads what html_hover.c writes. Text only ever reaches the page through textContent. */
static const char script[] =
    "const add = (parent, tag, fields) =>\n"
    "  parent.appendChild(Object.assign(document.createElement(tag), fields));\n"
    "function parse(text) {\n"
    "  const items = [];\n"
    "  let series;\n"
    "  for (const line of text.split('\\n').filter(Boolean)) {\n"
    "    const [place, label, x, y] = line.split('\\t');\n"
    "    if (place === '#') { series = {label, x, y}; continue; }\n"
    "    const named = (name, value) => value && (name ? name + ': ' : '') + value;\n"
    "    const lines = [[series.label, label].filter(Boolean).join(': '),\n"
    "                   named(series.x, x), named(series.y, y)];\n"
    "    items.push({at: place.split(' ').map(n => n / 1000),\n"
    "                text: lines.filter(Boolean).join('\\n')});\n"
    "  }\n"
    "  return items;\n"
    "}\n"
    "function nearest(items, svg, x, y) {\n"
    "  const zoom = svg.getBoundingClientRect().width / svg.viewBox.baseVal.width;\n"
    "  const [left, top, right, bottom] = svg.dataset.frame.split(' ').map(n => n * zoom);\n"
    "  if (y < top - 12 || y > bottom + 12) return;\n"
    "  let best, least = 80;\n"
    "  for (const {at, text} of items) {\n"
    "    const [x0, y0, x1 = x0, y1 = y0] = at;\n"
    "    const box = [left + x0 * (right - left), bottom - y1 * (bottom - top),\n"
    "                 left + x1 * (right - left), bottom - y0 * (bottom - top)];\n"
    "    // A point close by wins over a box that the pointer is in.\n"
    "    const far = (at.length > 2 ? 14 : 0) + Math.hypot(\n"
    "      Math.max(box[0] - x, x - box[2], 0), Math.max(box[1] - y, y - box[3], 0));\n"
    "    if (far <= least) [best, least] = [{box, text, pad: at.length > 2 ? 2 : 6}, far];\n"
    "  }\n"
    "  return best;\n"
    "}\n"
    "function save(figure) {\n"
    "  const svg = figure.querySelector('.wide').cloneNode(true);\n"
    "  svg.removeAttribute('class');\n"
    "  svg.removeAttribute('data-frame');\n"
    "  const text = new XMLSerializer().serializeToString(svg);\n"
    "  const href = URL.createObjectURL(new Blob([text], {type: 'image/svg+xml'}));\n"
    "  Object.assign(document.createElement('a'), {href, download: figure.dataset.file}).click();\n"
    "}\n"
    "for (const figure of document.querySelectorAll('figure')) {\n"
    "  add(figure.querySelector('figcaption'), 'button',\n"
    "      {textContent: 'Save SVG', onclick: () => save(figure)});\n"
    "  const spot = add(figure, 'div', {className: 'spot', hidden: true});\n"
    "  const tip = add(figure, 'div', {className: 'tip', hidden: true});\n"
    "  let items;\n"
    "  figure.onpointermove = figure.onpointerdown = event => {\n"
    "    const svg = event.target.closest('svg'), area = figure.getBoundingClientRect();\n"
    "    const x = event.clientX - area.left, y = event.clientY - area.top;\n"
    "    items ||= parse(figure.dataset.hover);\n"
    "    const found = svg && nearest(items, svg, x, y);\n"
    "    spot.hidden = tip.hidden = !found;\n"
    "    if (!found) return;\n"
    "    const {box, text, pad} = found;\n"
    "    spot.style.cssText = `left:${box[0] - pad}px;top:${box[1] - pad}px;\n"
    "      width:${box[2] - box[0] + 2 * pad}px;height:${box[3] - box[1] + 2 * pad}px`;\n"
    "    tip.textContent = text;\n"
    "    const left = Math.min(x - tip.offsetWidth / 2, area.width - tip.offsetWidth);\n"
    "    tip.style.cssText = `left:${Math.max(left, 0)}px;top:${y - tip.offsetHeight - 22}px`;\n"
    "  };\n"
    "  figure.onpointerleave = event => {\n"
    "    if (event.pointerType === 'mouse') spot.hidden = tip.hidden = true;\n"
    "  };\n"
    "}\n";

void wt_html_script(FILE *stream) {
    fprintf(stream, "<script type=\"module\">\n%s</script>\n", script);
}
