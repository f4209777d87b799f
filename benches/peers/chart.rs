//! The README's chart: a bar for each operation's mean ratio, on a logarithmic axis.

const WIDTH: f64 = 930.0;
/// Where the axis begins and ends, and where the columns of text do.
const PLOT: (f64, f64) = (190.0, 680.0);
const MEAN_END: f64 = 746.0;
const PEER_START: f64 = 760.0;
const TOP: f64 = 102.0;
const ROW: f64 = 22.0;

/// The chart has a background of its own, so that it reads the same on light and dark pages.
const STYLE: &str = "text{font:13px Helvetica,Arial,sans-serif;fill:#1f2328}\
    .note{font-size:12px;fill:#59636e}.title{font-size:16px;font-weight:bold}";
const FASTER: &str = "#80b9f2";
const SLOWER: &str = "#f5b26b";

/// One operation. A ratio is the peer's time over ours.
pub struct Bar {
    pub operation: &'static str,
    pub peer: String,
    pub target: f64,
    pub ratios: Vec<f64>,
}

impl Bar {
    pub fn geometric_mean(&self) -> f64 {
        let logarithms = self.ratios.iter().map(|ratio| ratio.ln());
        (logarithms.sum::<f64>() / self.ratios.len() as f64).exp()
    }
}

pub fn draw(device: &str, bars: &[Bar]) -> String {
    let shown = bars.iter().flat_map(|bar| bar.ratios.iter().chain([&bar.target]));
    let (low, high) = shown.fold((-1.0_f64, 1.0_f64), |(low, high), ratio| {
        (low.min(ratio.log2().floor()), high.max(ratio.log2().ceil()))
    });
    let x = |ratio: f64| PLOT.0 + (ratio.log2() - low) / (high - low) * (PLOT.1 - PLOT.0);
    let bottom = TOP + ROW * bars.len() as f64;
    let height = bottom + 32.0;
    let title = "How many times faster sparsecl is than its peer";
    let key = "Bar: the geometric mean. Dots: each input. Red tick: the target.";

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img">"#
        ),
        format!("<title>{title}</title><style>{STYLE}</style>"),
        format!(r##"<rect width="{WIDTH}" height="{height}" rx="8" fill="#fff"/>"##),
        text((16.0, 24.0), "start", "title", title),
        text((16.0, 45.0), "start", "note", device),
        text((16.0, 62.0), "start", "note", key),
        text((MEAN_END, TOP - 12.0), "end", "note", "mean"),
        text((PEER_START, TOP - 12.0), "start", "note", "peer"),
    ];
    for power in low as i32..=high as i32 {
        let (at, times) = (x(2_f64.powi(power)), 1_u64 << power.abs());
        let label = format!("{}{times}×", if power < 0 { "1/" } else { "" });
        let colour = if power == 0 { "#59636e" } else { "#dde2e7" };
        parts.push(rectangle((at - 0.5, at + 0.5), (TOP - 2.0, bottom + 2.0), colour));
        parts.extend([TOP - 12.0, bottom + 14.0].map(|y| text((at, y), "middle", "note", &label)));
    }
    for (row, bar) in bars.iter().enumerate() {
        let (y, mean) = (TOP + ROW * (row as f64 + 0.5), bar.geometric_mean());
        let (colour, target) = (if mean < 1.0 { SLOWER } else { FASTER }, x(bar.target));
        parts.extend([
            text((PLOT.0 - 12.0, y), "end", "label", bar.operation),
            rectangle((x(mean.min(1.0)), x(mean.max(1.0))), (y - 7.0, y + 7.0), colour),
            rectangle((target - 1.0, target + 1.0), (y - 9.0, y + 9.0), "#cf222e"),
            text((MEAN_END, y), "end", "label", &format!("{mean:.2}×")),
            text((PEER_START, y), "start", "note", &bar.peer),
        ]);
        let dot = |at| format!(r##"<circle cx="{at:.1}" cy="{y}" r="2.5" fill="#1f2328"/>"##);
        parts.extend(bar.ratios.iter().map(|&ratio| dot(x(ratio))));
    }
    parts.join("\n") + "\n</svg>\n"
}

fn rectangle((left, right): (f64, f64), (top, bottom): (f64, f64), colour: &str) -> String {
    let (width, height) = (right - left, bottom - top);
    format!(
        r#"<rect x="{left:.1}" y="{top}" width="{width:.1}" height="{height}" fill="{colour}"/>"#
    )
}

/// Words whose middle is at the height `y`.
fn text((x, y): (f64, f64), anchor: &str, class: &str, words: &str) -> String {
    let words = words.replace(char::is_control, " ").replace('&', "&amp;");
    let (words, y) = (words.replace('<', "&lt;").replace('>', "&gt;"), y + 4.5);
    format!(r#"<text x="{x:.1}" y="{y}" text-anchor="{anchor}" class="{class}">{words}</text>"#)
}
