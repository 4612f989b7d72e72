{{/* What a deck's slides inherit. */}}

{{define "slideNamespaces"}}{{template "namespaces"}} xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"{{end}}
{{define "tree"}}<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>{{end}}
{{define "tableStyle"}}{6D3F1B52-8A47-4C0E-9B21-5E7A40C9D318}{{end}}
{{define "inherited"}}<p:spPr/><p:txBody><a:bodyPr/><a:lstStyle/>{{end}}
{{define "insets"}} wrap="square" lIns="0" tIns="0" rIns="0" bIns="0"{{end}}

{{/* Takes the part, a name, a type and an index. */}}
{{define "placeholder"}}
<p:nvSpPr>
  <p:cNvPr id="{{(index . 0).NextID}}" name="{{index . 1}}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
  <p:nvPr><p:ph{{with index . 2}} type="{{.}}"{{end}}{{with index . 3}} idx="{{.}}"{{end}}/></p:nvPr>
</p:nvSpPr>
{{end}}

{{/* Takes a box and an anchor. */}}
{{define "placed"}}
<p:spPr>{{template "rectangle" index . 0}}</p:spPr><p:txBody><a:bodyPr{{template "insets"}} anchor="{{index . 1}}"><a:normAutofit/></a:bodyPr>
{{end}}

{{define "prompt"}}<a:p><a:r><a:t>{{x .}}</a:t></a:r></a:p></p:txBody>{{end}}
{{define "slideNumber"}}<a:p><a:fld id="{3B8E5C70-1D24-4F69-A7C3-90E6D2F4B185}" type="slidenum"><a:t>{{.}}</a:t></a:fld></a:p></p:txBody>{{end}}

{{/* Takes the part, and then x, y, width and height. */}}
{{define "band"}}
<p:sp>
  <p:nvSpPr><p:cNvPr id="{{(index . 0).NextID}}" name="Accent"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
  <p:spPr>
    <a:xfrm><a:off x="{{emu (index . 1)}}" y="{{emu (index . 2)}}"/><a:ext cx="{{emu (index . 3)}}" cy="{{emu (index . 4)}}"/></a:xfrm>
    <a:prstGeom prst="rect"><a:avLst/></a:prstGeom>{{template "scheme" "accent1"}}<a:ln><a:noFill/></a:ln>
  </p:spPr>
</p:sp>
{{end}}

{{/* Takes the part, a picture and a box. Pictures are drawn for white paper, so a dark slide puts that behind them. */}}
{{define "slidePicture"}}{{$part := index . 0}}{{$picture := index . 1}}{{$box := index . 2}}{{if $picture}}
{{if $part.Style.Dark}}
  <p:sp>
    <p:nvSpPr><p:cNvPr id="{{$part.NextID}}" name="Backing"/><p:cNvSpPr/><p:nvPr/></p:nvSpPr>
    <p:spPr>{{template "rectangle" $box}}{{template "rgb" "FFFFFF"}}<a:ln w="76200">{{template "rgb" "FFFFFF"}}<a:round/></a:ln></p:spPr>
  </p:sp>
{{end}}
<p:pic>
  <p:nvPicPr><p:cNvPr id="{{$part.NextID}}" name="Picture" descr="{{x $picture.Caption}}"/><p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>
  <p:blipFill><a:blip r:embed="{{$part.Image $picture}}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
  <p:spPr>{{template "rectangle" $box}}</p:spPr>
</p:pic>
{{end}}{{end}}

{{define "presentation"}}
<p:presentation{{template "slideNamespaces"}}>
  <p:sldMasterIdLst><p:sldMasterId id="2147483648" r:id="{{.Data.Master}}"/></p:sldMasterIdLst>
  <p:sldIdLst>{{range $i, $_ := .Data.Slides}}<p:sldId id="{{add $i 256}}" r:id="{{.}}"/>{{end}}</p:sldIdLst>
  <p:sldSz cx="12192000" cy="6858000"/><p:notesSz cx="6858000" cy="9144000"/>
  <p:defaultTextStyle><a:defPPr><a:defRPr lang="{{.Locale.Words.Tag}}"/></a:defPPr>{{template "plainLevel"}}</p:defaultTextStyle>
</p:presentation>
{{end}}

{{define "plainLevel"}}<a:lvl1pPr><a:defRPr sz="1800">{{template "scheme" "tx1"}}<a:latin typeface="+mn-lt"/></a:defRPr></a:lvl1pPr>{{end}}
{{define "presProps"}}<p:presentationPr{{template "slideNamespaces"}}/>{{end}}

{{define "master"}}{{$m := .Data}}
<p:sldMaster{{template "slideNamespaces"}}>
  <p:cSld>
    <p:bg><p:bgPr>{{template "scheme" "bg1"}}<a:effectLst/></p:bgPr></p:bg>
    <p:spTree>{{template "tree"}}
      {{template "band" list . 48.0 95.0 56.0 4.0}}{{template "slidePicture" list . .Logo $m.Logo}}
      <p:sp>{{template "placeholder" list . "Title" "title" 0}}{{template "placed" list $m.Title "b"}}<a:lstStyle/>{{template "prompt" .Title}}</p:sp>
      <p:sp>{{template "placeholder" list . "Text" "body" 1}}{{template "placed" list $m.Body "t"}}<a:lstStyle/>{{template "prompt" "…"}}</p:sp>
      <p:sp>
        {{template "placeholder" list . "Footer" "ftr" 11}}{{template "placed" list $m.Footer "ctr"}}
        <a:lstStyle><a:lvl1pPr algn="l"><a:defRPr sz="{{times 100 $m.FooterSize}}">{{template "scheme" "tx2"}}</a:defRPr></a:lvl1pPr></a:lstStyle>
        {{template "prompt" .Footer}}
      </p:sp>
      <p:sp>
        {{template "placeholder" list . "Number" "sldNum" 12}}{{template "placed" list $m.Number "ctr"}}
        <a:lstStyle><a:lvl1pPr algn="r"><a:defRPr sz="1000">{{template "scheme" "tx2"}}</a:defRPr></a:lvl1pPr></a:lstStyle>
        {{template "slideNumber" "‹#›"}}
      </p:sp>
    </p:spTree>
  </p:cSld>
  <p:clrMap{{if .Style.Dark}} bg1="dk1" tx1="lt1" bg2="dk2" tx2="lt2"{{else}} bg1="lt1" tx1="dk1" bg2="lt2" tx2="dk2"{{end}}
    {{range 6}} accent{{add . 1}}="accent{{add . 1}}"{{end}} hlink="hlink" folHlink="folHlink"/>
  <p:sldLayoutIdLst>{{range $i, $_ := $m.Layouts}}<p:sldLayoutId id="{{add $i 2147483649}}" r:id="{{.}}"/>{{end}}</p:sldLayoutIdLst>
  <p:txStyles>
    <p:titleStyle>
      <a:lvl1pPr algn="l"><a:buNone/><a:defRPr sz="2600" b="1">{{template "scheme" "tx1"}}<a:latin typeface="+mj-lt"/></a:defRPr></a:lvl1pPr>
    </p:titleStyle>
    <p:bodyStyle>{{range 7}}
      <a:lvl{{add . 1}}pPr marL="{{mul (add . 1) 279400}}" indent="-279400" algn="l">
        <a:spcAft><a:spcPts val="1000"/></a:spcAft><a:buClr><a:schemeClr val="hlink"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="{{if .}}–{{else}}•{{end}}"/>
        <a:defRPr sz="{{if .}}1600{{else}}1800{{end}}">{{template "scheme" "tx1"}}<a:latin typeface="+mn-lt"/></a:defRPr>
      </a:lvl{{add . 1}}pPr>
    {{end}}</p:bodyStyle>
    <p:otherStyle>{{template "plainLevel"}}</p:otherStyle>
  </p:txStyles>
</p:sldMaster>
{{end}}

{{/* Takes the part and the slide's number. */}}
{{define "slideFoot"}}{{$number := index . 1}}{{with index . 0}}
{{if .Footer}}<p:sp>{{template "placeholder" list . "Footer" "ftr" 11}}{{template "inherited"}}{{template "prompt" .Footer}}</p:sp>{{end}}
{{if ne .Data.Type "title"}}<p:sp>{{template "placeholder" list . "Number" "sldNum" 12}}{{template "inherited"}}{{template "slideNumber" $number}}</p:sp>{{end}}
{{end}}{{end}}

{{define "layout"}}{{$m := .Data}}
<p:sldLayout{{template "slideNamespaces"}} type="{{$m.Type}}" preserve="1"{{if eq $m.Type "title" "secHead"}} showMasterSp="0"{{end}}>
  <p:cSld name="{{$m.Name}}"><p:spTree>{{template "tree"}}
    {{if eq $m.Type "title"}}
      {{template "band" list . 0.0 0.0 960.0 360.0}}{{template "slidePicture" list . .Logo $m.CoverLogo}}
      <p:sp>
        {{template "placeholder" list . "Title" "ctrTitle" 0}}{{template "placed" list $m.Cover "b"}}
        <a:lstStyle><a:lvl1pPr><a:defRPr sz="4000">{{template "rgb" .Style.OnAccent}}</a:defRPr></a:lvl1pPr></a:lstStyle>{{template "prompt" .Title}}
      </p:sp>
      <p:sp>
        {{template "placeholder" list . "Subtitle" "subTitle" 1}}{{template "placed" list $m.Subtitle "ctr"}}
        <a:lstStyle><a:lvl1pPr marL="0" indent="0"><a:buNone/><a:defRPr sz="2000">{{template "scheme" "tx2"}}</a:defRPr></a:lvl1pPr></a:lstStyle>
        {{template "prompt" "…"}}
      </p:sp>
      {{if .Footer}}
        <p:sp>
          {{template "placeholder" list . "Footer" "ftr" 11}}{{template "placed" list $m.CoverFooter "ctr"}}<a:lstStyle/>{{template "prompt" .Footer}}
        </p:sp>
      {{end}}
    {{else if eq $m.Type "secHead"}}
      {{template "band" list . 0.0 0.0 20.0 540.0}}{{template "slidePicture" list . .Logo $m.Logo}}
      <p:sp>
        {{template "placeholder" list . "Title" "title" 0}}{{template "placed" list $m.Divider "ctr"}}
        <a:lstStyle><a:lvl1pPr><a:defRPr sz="3400"/></a:lvl1pPr></a:lstStyle>{{template "prompt" .Title}}
      </p:sp>
    {{else}}
      <p:sp>{{template "placeholder" list . "Title" "title" 0}}{{template "inherited"}}{{template "prompt" .Title}}</p:sp>
      {{if eq $m.Type "obj"}}<p:sp>{{template "placeholder" list . "Text" "" 1}}{{template "inherited"}}{{template "prompt" "…"}}</p:sp>{{end}}
    {{end}}
    {{if ne $m.Type "title"}}{{template "slideFoot" list . "‹#›"}}{{end}}
  </p:spTree></p:cSld>
  <p:clrMapOvr><a:masterClrMapping/></p:clrMapOvr>
</p:sldLayout>
{{end}}

{{define "tableStyles"}}
<a:tblStyleLst{{template "namespaces"}} def="{{template "tableStyle"}}"><a:tblStyle styleId="{{template "tableStyle"}}" styleName="Brand">
  <a:wholeTbl>
    <a:tcTxStyle><a:fontRef idx="minor"/><a:schemeClr val="tx1"/></a:tcTxStyle>
    <a:tcStyle>
      <a:tcBdr>{{range list "bottom" "insideH"}}<a:{{.}}><a:ln w="6350">{{template "rgb" $.Style.Rule}}</a:ln></a:{{.}}>{{end}}</a:tcBdr>
      <a:fill><a:noFill/></a:fill>
    </a:tcStyle>
  </a:wholeTbl>
  <a:firstRow>
    <a:tcTxStyle b="on"><a:fontRef idx="minor"/><a:srgbClr val="{{.Style.OnAccent}}"/></a:tcTxStyle>
    <a:tcStyle><a:tcBdr/><a:fill>{{template "scheme" "accent1"}}</a:fill></a:tcStyle>
  </a:firstRow>
</a:tblStyle></a:tblStyleLst>
{{end}}
