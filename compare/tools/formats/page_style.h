#pragma once

namespace dvm {

/// With doubled braces, as it is a pattern for Markup.
constexpr char pageStyle[] = R"(
:root {{ color-scheme: light dark; --ink: #1c2128; --faint: #59636e; --paper: #fff; --panel: #f5f7f9; --rule: #d1d9e0;
  --red: #c21f2c; --amber: #8a5a00; --green: #17753a; --blue: #0b62c4; }}
@media (prefers-color-scheme: dark) {{ :root {{ --ink: #e6edf3; --faint: #9aa4af; --paper: #0f1318; --panel: #191f27;
  --rule: #39424d; --red: #ff7b72; --amber: #e3b341; --green: #56d364; --blue: #6cb6ff; }} }}
body {{ margin: 0 auto; padding: 20px; max-width: 1120px; font: 15px/1.45 system-ui, sans-serif; color: var(--ink);
  background: var(--paper); overflow-wrap: anywhere; }}
code, pre, figcaption {{ font: 13px/1.5 ui-monospace, "DejaVu Sans Mono", monospace; }}
h1 {{ font-size: 22px; margin: 0 0 4px; }} h2 {{ font-size: 18px; margin: 28px 0 8px; }} h3 {{ font-size: 15px; margin: 0; }}
p, ul {{ margin: 8px 0; }} ul {{ padding-left: 20px; }} a {{ color: var(--blue); }}
.fail, .error {{ --tone: var(--red); }} .incomplete, .warning {{ --tone: var(--amber); }} .pass {{ --tone: var(--green); }}
.waived {{ --tone: var(--faint); }} .faint, figcaption {{ color: var(--faint); }} h1 b, h2 b {{ color: var(--tone); }}
header, article {{ border: 1px solid var(--rule); border-left: 5px solid var(--tone); border-radius: 6px;
  padding: 12px 16px; margin-bottom: 14px; }}
h4 {{ font-size: 14px; margin: 12px 0 4px; }} h2 + p {{ margin-top: -4px; }} ol {{ margin: 8px 0; padding-left: 24px; }}
summary, .line {{ padding: 2px 0; }} summary {{ cursor: pointer; }} .line {{ margin-left: 16px; }}
.advice {{ white-space: pre-wrap; }} .remark {{ flex-basis: 100%; font-size: 13px; }}
article details[open] > :not(summary) {{ margin-left: 16px; }}
header {{ background: var(--panel); }} header ul {{ margin-bottom: 0; }}
.beside, .maps, .charts {{ display: flex; flex-wrap: wrap; gap: 6px 18px; }}
.beside > :first-child {{ flex: 1 1 520px; min-width: 0; }} .maps {{ flex: 0 1 auto; max-width: 372px; align-content: start; }}
pre {{ background: var(--panel); border-radius: 4px; padding: 6px 0; margin: 8px 0; overflow-x: auto; tab-size: 8; }}
pre span {{ display: block; width: max-content; min-width: 100%; }}
pre i {{ display: inline-block; width: 5ch; padding-right: 1.5ch; text-align: right; font-style: normal; color: var(--faint);
  user-select: none; }}
pre .here {{ background: color-mix(in srgb, var(--tone) 17%, transparent); }}
pre .added {{ background: color-mix(in srgb, var(--green) 17%, transparent); }}
pre .removed {{ background: color-mix(in srgb, var(--red) 17%, transparent); }}
figure {{ margin: 8px 0 0; }} .map figcaption {{ text-align: right; }} .charts figure {{ width: 324px; }}
svg text {{ font-size: 11px; fill: var(--faint); }} .end {{ text-anchor: end; }} .middle {{ text-anchor: middle; }}
.array {{ fill: var(--panel); stroke: var(--rule); }} .cells {{ fill: var(--tone); shape-rendering: crispEdges; }}
polyline {{ fill: none; stroke: var(--faint); }}
.within {{ fill: var(--paper); stroke: var(--blue); stroke-width: 1.5; }} .beyond {{ fill: var(--red); }}
.wide {{ overflow-x: auto; }} table {{ border-collapse: collapse; width: 100%; min-width: 640px; }}
th, td {{ border-bottom: 1px solid var(--rule); padding: 5px 10px; text-align: left; vertical-align: top; }}
.number {{ text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }} meter {{ width: 70px; }}
)";

} // namespace dvm
