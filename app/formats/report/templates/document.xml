{{define "wordNamespaces"}}{{template "namespaces"}} xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" xmlns:pic="http://schemas.openxmlformats.org/drawingml/2006/picture"{{end}}

{{/* Takes a style and a string. */}}
{{define "styled"}}<w:p><w:pPr><w:pStyle w:val="{{index . 0}}"/></w:pPr><w:r><w:t>{{x (index . 1)}}</w:t></w:r></w:p>{{end}}

{{define "document"}}
<w:document{{template "wordNamespaces"}}><w:body>
  {{template "styled" list "Title" .Title}}{{template "styled" list "Subtitle" .Byline}}
  {{range $n, $pages := .Data.Runs}}
    {{range .Sections}}
      {{if .Heading}}<w:p><w:pPr><w:pStyle w:val="Heading{{.Level}}"/></w:pPr>{{template "runs" list $ .Heading}}</w:p>{{end}}
      {{range .Blocks}}
        {{with .Paragraph}}{{template "paragraph" list $ .}}{{end}}
        {{with .Grid}}{{template "table" list $ (index $pages.Tables .)}}{{end}}
        {{with .Chart}}{{$box := $pages.ChartBox .}}
          <w:p><w:pPr><w:pStyle w:val="Figure"/></w:pPr><w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">
            <wp:extent{{template "extent" $box}}/><wp:docPr id="{{$.NextID}}" name="Chart" descr="{{x .Title}}"/>{{template "chartGraphic" $.Draw . $box 9}}
          </wp:inline></w:drawing></w:r></w:p>
        {{end}}
        {{with .Picture}}
          <w:p><w:pPr><w:pStyle w:val="Figure"/>{{if .Caption}}<w:keepNext/>{{end}}</w:pPr>{{template "picture" list $ . ($pages.PictureBox .)}}</w:p>
          {{with .Caption}}{{template "styled" list "Caption" .}}{{end}}
        {{end}}
      {{end}}
    {{end}}
    {{$more := lt (add $n 1) (len $.Data.Runs)}}
    {{if $more}}<w:p><w:pPr><w:pStyle w:val="Gap"/>{{end}}
    <w:sectPr>
      <w:headerReference w:type="default" r:id="{{$.Data.Header}}"/><w:footerReference w:type="default" r:id="{{$.Data.Footer}}"/>
      <w:pgSz w:w="{{times 20 .Paper.W}}" w:h="{{times 20 .Paper.H}}"{{if .Landscape}} w:orient="landscape"{{end}}/>
      <w:pgMar w:top="1560" w:right="1280" w:bottom="1280" w:left="1280" w:header="640" w:footer="520" w:gutter="0"/>
    </w:sectPr>
    {{if $more}}</w:pPr></w:p>{{end}}
  {{end}}
</w:body></w:document>
{{end}}

{{/* Takes the part, a text and perhaps a size. */}}
{{define "runs"}}{{$part := index . 0}}{{$size := and (gt (len .) 2) (index . 2)}}{{range index . 1}}
  {{with .Link}}<w:hyperlink r:id="{{$part.Hyperlink .}}">{{end}}
  <w:r>
    <w:rPr>
      {{if .Link}}<w:rStyle w:val="Hyperlink"/>{{else if .Code}}<w:rStyle w:val="CodeText"/>{{end}}
      {{if .Bold}}<w:b/>{{end}}{{if .Italic}}<w:i/>{{end}}{{with $size}}<w:sz w:val="{{times 2 .}}"/>{{end}}
    </w:rPr>
    {{range $i, $_ := .Lines}}{{if $i}}<w:br/>{{end}}<w:t xml:space="preserve">{{x .}}</w:t>{{end}}
  </w:r>
  {{if .Link}}</w:hyperlink>{{end}}
{{end}}{{end}}

{{define "paragraph"}}{{$p := index . 1}}
<w:p>
  <w:pPr>
    {{if $p.Code}}<w:pStyle w:val="Code"/>{{else if $p.Quote}}<w:pStyle w:val="Quote"/>{{else if $p.Depth}}<w:pStyle w:val="ListParagraph"/>{{else}}<w:pStyle w:val="BodyText"/>{{end}}
    {{if $p.Item}}
      <w:numPr><w:ilvl w:val="{{add $p.Depth -1}}"/><w:numId w:val="{{add $p.List 1}}"/></w:numPr>
    {{else if $p.Depth}}
      <w:ind w:left="{{mul $p.Depth 400}}"/>
    {{end}}
  </w:pPr>
  {{template "runs" list (index . 0) $p.Text}}
</w:p>
{{end}}

{{/* A short table is kept on one page, and a long one keeps its header with its first rows. */}}
{{define "table"}}{{$part := index . 0}}{{with $t := index . 1}}
<w:tbl>
  <w:tblPr>
    <w:tblStyle w:val="Brand"/><w:tblW w:w="{{times 20 .Width}}" w:type="dxa"/><w:tblLayout w:type="fixed"/>
    <w:tblCellMar>{{range list "left" "right"}}<w:{{.}} w:w="{{times 20 $t.Padding}}" w:type="dxa"/>{{end}}</w:tblCellMar>
    <w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/>
  </w:tblPr>
  <w:tblGrid>{{range .Widths}}<w:gridCol w:w="{{times 20 .}}"/>{{end}}</w:tblGrid>
  {{range $r, $_ := .All}}{{$keep := or (and (lt $r (len $t.Rows)) (or (lt $r 2) (le (len $t.Rows) 8))) (and $t.Note (eq $r (len $t.Rows)))}}
    <w:tr><w:trPr>{{if $t.Short $r}}<w:cantSplit/>{{end}}{{if not $r}}<w:tblHeader/>{{end}}</w:trPr>{{range $i, $_ := .}}
      <w:tc><w:tcPr><w:tcW w:w="{{times 20 (index $t.Widths $i)}}" w:type="dxa"/></w:tcPr><w:p>
        <w:pPr><w:pStyle w:val="{{if $r}}TableText{{else}}TableHeading{{end}}"/>{{if $keep}}<w:keepNext/>{{end}}{{if index $t.Right $i}}<w:jc w:val="right"/>{{end}}</w:pPr>
        {{template "runs" list $part . $t.Size}}
      </w:p></w:tc>
    {{end}}</w:tr>
  {{end}}
</w:tbl>
{{template "styled" list (or (and .Note "Caption") "Gap") .Note}}
{{end}}{{end}}

{{/* Takes the part, a picture and a box. */}}
{{define "picture"}}{{$part := index . 0}}{{$id := $part.NextID}}
<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">
  <wp:extent{{template "extent" index . 2}}/><wp:docPr id="{{$id}}" name="Picture" descr="{{x (index . 1).Caption}}"/>
  <a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/picture"><pic:pic>
    <pic:nvPicPr><pic:cNvPr id="{{$id}}" name="Picture"/><pic:cNvPicPr/></pic:nvPicPr>
    <pic:blipFill><a:blip r:embed="{{$part.Image (index . 1)}}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>
    <pic:spPr>{{template "rectangle" index . 2}}</pic:spPr>
  </pic:pic></a:graphicData></a:graphic>
</wp:inline></w:drawing></w:r>
{{end}}

{{define "header"}}
<w:hdr{{template "wordNamespaces"}}>
  {{if .Logo}}
    <w:p><w:pPr><w:pStyle w:val="Header"/></w:pPr>{{template "picture" list . .Logo .Data.Logo}}</w:p>
  {{else}}
    {{template "styled" list "Header" .Company}}
  {{end}}
</w:hdr>
{{end}}

{{/* A table, because a tab stop would not follow a page that is turned. */}}
{{define "footer"}}
<w:ftr{{template "wordNamespaces"}}>
  <w:tbl>
    <w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders><w:top w:val="single" w:sz="4" w:color="{{.Style.Rule}}"/></w:tblBorders></w:tblPr>
    <w:tblGrid><w:gridCol w:w="8200"/><w:gridCol w:w="1120"/></w:tblGrid>
    <w:tr>
      <w:tc><w:tcPr><w:tcW w:w="4400" w:type="pct"/></w:tcPr>{{template "styled" list "Footer" .Footer}}</w:tc>
      <w:tc><w:tcPr><w:tcW w:w="600" w:type="pct"/></w:tcPr><w:p>
        <w:pPr><w:pStyle w:val="Footer"/><w:jc w:val="right"/></w:pPr>
        <w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple><w:r><w:t xml:space="preserve"> / </w:t></w:r>
        <w:fldSimple w:instr="NUMPAGES"><w:r><w:t>1</w:t></w:r></w:fldSimple>
      </w:p></w:tc>
    </w:tr>
  </w:tbl>
  {{template "styled" list "Gap" ""}}
</w:ftr>
{{end}}
