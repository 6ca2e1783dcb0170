#let report = json("page.json")
#let (muted, link-color, doubt, bad) = (rgb("#59626d"), rgb("#00619a"), rgb("#8a4b00"), rgb("#a3231a"))
#set document(title: report.title.map(run => run.at(1)).join(), date: none)
#set page(paper: "a4", margin: (x: 25mm, y: 22mm), numbering: "1")
#let text-width = 160mm
#set text(font: "Libertinus Serif", size: 10.5pt, lang: "en")
#set par(leading: 0.6em, spacing: 0.9em)
#show heading.where(level: 1): it => block(above: 1.7em, below: 0.9em, width: 100%, inset: (bottom: 4pt), stroke: (bottom: 0.6pt), sticky: true, text(13pt, it.body))
#show heading.where(level: 2): it => block(above: 1.6em, below: 0.8em, sticky: true, text(11.5pt, it.body))
#show heading.where(level: 3): set text(10.5pt, fill: muted)
#show raw.where(block: true): it => block(fill: luma(246), inset: 7pt, width: 100%, text(7pt, it))

#let prose(node) = {
  let inner = node.children.map(prose)
  let body = inner.join()
  if node.kind in ("paragraph", "tr") { block(body) }
  else if node.kind == "heading" { block(strong(body)) }
  else if node.kind == "strong" { strong(body) }
  else if node.kind == "em" { emph(body) }
  else if node.kind == "link" and node.text.starts-with("http") and node.text.len() < 2000 { link(node.text, text(link-color, body)) }
  else if node.kind == "bullet_list" { list(..inner) }
  else if node.kind == "ordered_list" { enum(..inner) }
  else if node.kind in ("td", "th") { box(width: 1fr, body) }
  else if node.kind == "code_inline" { raw(node.text) }
  else if node.kind in ("fence", "code_block") { raw(node.text, block: true) }
  else if node.kind in ("softbreak", "hardbreak") { " " }
  else if inner.len() > 0 { body }
  else if node.text != "" { node.text }
}
#let sentence(runs) = for (kind, words) in runs {
  if kind == "key" { raw(words) } else if kind == "whole" { box(words) }
  else if kind == "raised" { super(words) } else if kind == "lowered" { sub(words) }
  else if kind == "italic" { emph(words) } else { words }
}
#let aside(body) = text(9pt, fill: muted, body)
#let barred(color, body) = block(stroke: (left: 1.8pt + color), inset: (left: 8pt, y: 2pt), body)

// The least and the most that a column can use. Headings and long texts wrap; numbers and names do not.
#let reach(item, index) = {
  let width(body) = measure(body).width + 0.9em.to-absolute() + 0.5pt
  let longest(texts) = ("", ..texts).sorted(key: text => text.clusters().len()).rev().slice(0, calc.min(4, texts.len() + 1))
  let cells = calc.max(..longest(item.rows.map(row => row.at(index))).map(width))
  let title = item.headings.at(index)
  let word = calc.max(..longest(title.split(" ")).map(word => width(strong(word))))
  (least: calc.min(calc.max(calc.min(cells, 125pt), word), 200pt), most: calc.max(cells, width(strong(title))))
}
// A table that is wider than the page goes on below itself, with its first column repeated.
#let blocks(reaches, room) = {
  let found = ((0,),)
  for index in range(1, reaches.len()) {
    if (..found.last(), index).map(i => reaches.at(i).least).sum() > room { found.push((0,)) }
    found.last().push(index)
  }
  found
}
#let show-table(item) = block(above: 1.3em, below: 1.3em, breakable: item.rows.len() > 20 or item.headings.len() > 9, {
  block(sticky: true, below: 0.6em, aside[#text(black)[*Table #item.number.*] #sentence(item.caption) #item.cut (#item.path)])
  set text(size: if item.headings.len() > 9 { 8pt } else { 9pt })
  if item.headings.len() > 0 { context {
    let reaches = range(item.headings.len()).map(index => reach(item, index))
    for shown in blocks(reaches, text-width) {
      let pick(cells) = shown.map(index => cells.at(index))
      let spare = text-width - pick(reaches).map(it => it.least).sum()
      let wanted = pick(reaches).map(it => calc.max(it.most - it.least, 0pt))
      let share = calc.min(1, spare / calc.max(wanted.sum(), 1pt))
      let sides = pick(item.numeric).map(numeric => if numeric { right } else { left })
      block(breakable: item.rows.len() > 20, table(
        columns: pick(reaches).zip(wanted).map(((it, more)) => it.least + share * more),
        stroke: none, inset: (x: 0.45em, y: 0.33em),
        align: (x, y) => sides.at(x) + if y == 0 { bottom } else { top },
        table.header(table.hline(stroke: 0.9pt), ..pick(item.headings).map(strong), table.hline(stroke: 0.5pt)),
        ..item.rows.map(pick).flatten(),
        table.hline(stroke: 0.9pt),
      ))
    }
  } }
})

#let show-exhibits(part) = {
  for item in part.figures {
    block(breakable: false, above: 1.2em, below: 1.2em, width: 100%, {
      let picture = image.with(report.files.at(item.path))
      let width = calc.min(report.width * 1mm, 0.92 * text-width)
      context align(center, if measure(picture(width: width)).height > 190mm { picture(height: 190mm) } else { picture(width: width) })
      aside[#text(black)[*Figure #item.number.*] #sentence(item.caption)]
    })
  }
  for item in part.tables { show-table(item) }
}
#let show-step(step) = {
  heading(level: 2, [#step.number. #sentence(step.heading)])
  prose(step.note)
  if step.scope != "" { block(sticky: true, aside(step.scope)) }
  for part in step.parts {
    if part.level != () { heading(level: 3, sentence(part.level)) }
    for words in part.paragraphs { block(sentence(words)) }
    for words in part.cautions { barred(doubt, [#text(doubt)[*Caution.*] #sentence(words)]) }
    if part.error != () { barred(bad, text(bad)[*Not completed.* #sentence(part.error)]) }
    for note in part.notes { block(aside(sentence(note))) }
    show-exhibits(part)
  }
}

#block(below: 1em, text(19pt, weight: "bold", sentence(report.title)))
#prose(report.description)

#if report.findings.len() > 0 [
  = Findings
  #if report.banner != "" { text(bad, strong(report.banner)) }
  #list(tight: false, ..report.findings.map(finding => {
    sentence(finding.headline)
    for line in finding.troubles [ #text(bad, sentence(line))]
    aside[ (Section~#finding.number)]
  }))
]

#if report.steps.len() > 0 [
  = Results
  #for step in report.steps { show-step(step) }
]

#if report.data != none [
  = Data
  #report.data.summary

  #for file in report.data.files { block(aside[*#file.name*: #file.how \ SHA-256 #text(7.5pt, raw(file.sha256))]) }
  #for comment in report.data.comments { block(sticky: true, aside[#sentence(comment.title):]); raw(comment.text, block: true) }
  #for item in report.data.tables { show-table(item) }
]

#if report.preparation.len() > 0 [
  = Preparation
  #for step in report.preparation { show-step(step) }
]

= Methods
#sentence(report.methods)

#for reference in report.references { par(hanging-indent: 1.5em, text(9.5pt, reference)) }

#let checked = (report.steps + report.preparation).filter(step => step.diagnostics.len() > 0)
#if checked.len() > 0 [= Checks and diagnostics]
#for step in checked {
  heading(level: 2, [For #step.number. #sentence(step.heading)])
  for part in step.diagnostics {
    if part.level != () { heading(level: 3, sentence(part.level)) }
    if part.null != () { block(aside[H#sub[0]: #sentence(part.null). \ H#sub[1]: #sentence(part.alternative).]) }
    for check in part.checks { block(spacing: 0.6em, aside[*#check.name.* #sentence(check.message)]) }
    show-exhibits(part)
  }
}

= Recipe
#if report.params.len() > 0 { aside[Run with #report.params.join("; ").] }
#raw(report.recipe, block: true)
