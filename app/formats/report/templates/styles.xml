{{/* What a document's paragraphs inherit. */}}

{{/* Opens a paragraph style. Takes an id and a name. */}}
{{define "style"}}<w:style w:type="paragraph" w:styleId="{{index . 0}}"><w:name w:val="{{index . 1}}"/><w:basedOn w:val="Normal"/>{{end}}
{{define "small"}}<w:rPr><w:color w:val="{{.Muted}}"/><w:sz w:val="17"/></w:rPr>{{end}}

{{define "styles"}}{{$s := .Style}}
<w:styles{{template "wordNamespaces"}}>
  <w:docDefaults><w:rPrDefault><w:rPr>
    <w:rFonts w:ascii="{{x $s.Font}}" w:hAnsi="{{x $s.Font}}" w:cs="{{x $s.Font}}"/><w:color w:val="{{$s.Ink}}"/><w:sz w:val="21"/><w:lang w:val="{{.Locale.Words.Tag}}"/>
  </w:rPr></w:rPrDefault><w:pPrDefault/></w:docDefaults>
  <w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/></w:style>
  {{template "style" list "BodyText" "Body Text"}}<w:qFormat/><w:pPr><w:spacing w:before="60" w:after="140" w:line="276" w:lineRule="auto"/></w:pPr></w:style>
  {{template "style" list "Title" "Title"}}<w:qFormat/><w:pPr><w:spacing w:after="100"/></w:pPr><w:rPr><w:b/><w:sz w:val="48"/></w:rPr></w:style>
  {{template "style" list "Subtitle" "Subtitle"}}<w:qFormat/>
    <w:pPr><w:pBdr><w:bottom w:val="single" w:sz="18" w:space="10" w:color="{{$s.Accent}}"/></w:pBdr><w:spacing w:after="320"/></w:pPr>
    <w:rPr><w:color w:val="{{$s.Muted}}"/><w:sz w:val="22"/></w:rPr>
  </w:style>
  {{range $i, $size := list 30 25 22 21}}
    {{template "style" list (print "Heading" (add $i 1)) (print "heading " (add $i 1))}}<w:next w:val="BodyText"/><w:qFormat/>
      <w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="{{if $i}}240{{else}}360{{end}}" w:after="120"/><w:outlineLvl w:val="{{$i}}"/></w:pPr>
      <w:rPr><w:b/>{{if lt $i 2}}<w:color w:val="{{$s.Strong}}"/>{{end}}<w:sz w:val="{{$size}}"/></w:rPr>
    </w:style>
  {{end}}
  {{template "style" list "ListParagraph" "List Paragraph"}}<w:qFormat/><w:pPr><w:spacing w:after="80" w:line="264" w:lineRule="auto"/></w:pPr></w:style>
  {{template "style" list "Quote" "Quote"}}<w:qFormat/>
    <w:pPr><w:pBdr><w:left w:val="single" w:sz="18" w:space="10" w:color="{{$s.Accent}}"/></w:pBdr><w:spacing w:before="120" w:after="160"/><w:ind w:left="280"/></w:pPr>
    <w:rPr><w:i/><w:color w:val="{{$s.Muted}}"/></w:rPr>
  </w:style>
  {{template "style" list "Code" "Code"}}
    <w:pPr><w:shd w:val="clear" w:color="auto" w:fill="{{$s.Panel}}"/><w:spacing w:before="120" w:after="160"/></w:pPr><w:rPr><w:sz w:val="18"/></w:rPr>
  </w:style>
  {{template "style" list "Figure" "Figure"}}<w:pPr><w:spacing w:before="120" w:after="160"/></w:pPr></w:style>
  {{template "style" list "Caption" "caption"}}<w:pPr><w:spacing w:before="80" w:after="200"/></w:pPr>{{template "small" $s}}</w:style>
  {{template "style" list "Gap" "Gap"}}<w:pPr><w:spacing w:line="160" w:lineRule="exact"/></w:pPr></w:style>
  {{template "style" list "TableText" "Table Text"}}<w:pPr><w:spacing w:before="60" w:after="60"/></w:pPr><w:rPr><w:sz w:val="14"/></w:rPr></w:style>
  {{template "style" list "TableHeading" "Table Heading"}}
    <w:pPr><w:spacing w:before="70" w:after="70"/></w:pPr><w:rPr><w:b/><w:color w:val="{{$s.OnAccent}}"/></w:rPr>
  </w:style>
  {{template "style" list "Header" "header"}}<w:pPr><w:jc w:val="right"/></w:pPr>{{template "small" $s}}</w:style>
  {{template "style" list "Footer" "footer"}}<w:pPr><w:spacing w:before="100"/></w:pPr>{{template "small" $s}}</w:style>
  <w:style w:type="character" w:styleId="Hyperlink"><w:name w:val="Hyperlink"/><w:rPr><w:color w:val="{{$s.Strong}}"/><w:u w:val="single"/></w:rPr></w:style>
  <w:style w:type="character" w:styleId="CodeText"><w:name w:val="Code Text"/><w:rPr><w:rFonts w:ascii="Courier New" w:hAnsi="Courier New"/></w:rPr></w:style>
  <w:style w:type="table" w:styleId="Brand">
    <w:name w:val="Brand"/>
    <w:tblPr><w:tblBorders>{{range list "bottom" "insideH"}}<w:{{.}} w:val="single" w:sz="4" w:color="{{$s.Rule}}"/>{{end}}</w:tblBorders></w:tblPr>
    <w:tblStylePr w:type="firstRow"><w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="{{$s.Accent}}"/><w:vAlign w:val="bottom"/></w:tcPr></w:tblStylePr>
  </w:style>
</w:styles>
{{end}}

{{/* Definition 0 is the bullets, and 1 the numbers. Each numbered list starts the latter again. */}}
{{define "numbering"}}
<w:numbering{{template "wordNamespaces"}}>
  {{range $numbers := 2}}
    <w:abstractNum w:abstractNumId="{{$numbers}}"><w:multiLevelType w:val="hybridMultilevel"/>{{range 9}}
      <w:lvl w:ilvl="{{.}}">
        <w:start w:val="1"/>
        {{if $numbers}}<w:numFmt w:val="decimal"/><w:lvlText w:val="%{{add . 1}}."/>{{else}}<w:numFmt w:val="bullet"/><w:lvlText w:val="{{if .}}–{{else}}•{{end}}"/>{{end}}
        <w:lvlJc w:val="left"/><w:pPr><w:ind w:left="{{mul (add . 1) 400}}" w:hanging="400"/></w:pPr><w:rPr><w:color w:val="{{$.Style.Strong}}"/></w:rPr>
      </w:lvl>
    {{end}}</w:abstractNum>
  {{end}}
  <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>
  {{range .Data.Lists}}
    <w:num w:numId="{{add .List 1}}">
      <w:abstractNumId w:val="1"/><w:lvlOverride w:ilvl="{{add .Depth -1}}"><w:startOverride w:val="{{.Number}}"/></w:lvlOverride>
    </w:num>
  {{end}}
</w:numbering>
{{end}}

{{define "settings"}}
<w:settings{{template "wordNamespaces"}}>
  <w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>
</w:settings>
{{end}}
