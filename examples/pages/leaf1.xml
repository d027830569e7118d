<?xml version="1.0" encoding="UTF-8"?>
<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#">
<Description><MeasurementUnit>pixel</MeasurementUnit><sourceImageInformation><fileName>leaf1.jpg</fileName></sourceImageInformation></Description>
<Layout><Page ID="page" PHYSICAL_IMG_NR="1" WIDTH="1000" HEIGHT="1300"><PrintSpace><TextBlock ID="block" HPOS="160" VPOS="290" WIDTH="620" HEIGHT="768">
<TextLine ID="line_1" HPOS="160" VPOS="290" WIDTH="620" HEIGHT="64" BASELINE="160 330 780 330">
<Shape><Polygon POINTS="160,290 780,290 780,354 160,354"/></Shape><String CONTENT="باب ما يجب على الناسخ من حفظ الأصل وصيانته"/></TextLine>
<TextLine ID="line_2" HPOS="160" VPOS="354" WIDTH="620" HEIGHT="64" BASELINE="160 394 780 394">
<Shape><Polygon POINTS="160,354 780,354 780,418 160,418"/></Shape><String CONTENT="ينبغي له أن يتأمل النقط قبل أن يضعها في موضعها"/></TextLine>
<TextLine ID="line_3" HPOS="160" VPOS="418" WIDTH="620" HEIGHT="64" BASELINE="160 458 780 458">
<Shape><Polygon POINTS="160,418 780,418 780,482 160,482"/></Shape><String CONTENT="فإن النقطة الواحدة تغير الكلمة وتفسد معناها"/></TextLine>
<TextLine ID="line_4" HPOS="160" VPOS="482" WIDTH="620" HEIGHT="64" BASELINE="160 522 780 522">
<Shape><Polygon POINTS="160,482 780,482 780,546 160,546"/></Shape><String CONTENT="وإذا شك في حرف كتبه كما رآه وعلم عليه بعلامة"/></TextLine>
<TextLine ID="line_5" HPOS="160" VPOS="546" WIDTH="620" HEIGHT="64" BASELINE="160 586 780 586">
<Shape><Polygon POINTS="160,546 780,546 780,610 160,610"/></Shape><String CONTENT="ثم يعرض ما كتب على من هو أعلم منه بالكتاب"/></TextLine>
<TextLine ID="line_6" HPOS="160" VPOS="610" WIDTH="620" HEIGHT="64" BASELINE="160 650 780 650">
<Shape><Polygon POINTS="160,610 780,610 780,674 160,674"/></Shape><String CONTENT="ولا يمحو من خط غيره شيئا وإن ظن أنه غلط"/></TextLine>
<TextLine ID="line_7" HPOS="160" VPOS="674" WIDTH="620" HEIGHT="64" BASELINE="160 714 780 714">
<Shape><Polygon POINTS="160,674 780,674 780,738 160,738"/></Shape><String CONTENT="فرب غلط عند قوم هو الصواب عند قوم آخرين"/></TextLine>
<TextLine ID="line_8" HPOS="160" VPOS="738" WIDTH="620" HEIGHT="64" BASELINE="160 778 780 778">
<Shape><Polygon POINTS="160,738 780,738 780,802 160,802"/></Shape><String CONTENT="تم الفصل ويتلوه فصل في صنعة الحبر والورق"/></TextLine>
<TextLine ID="line_9" HPOS="160" VPOS="802" WIDTH="620" HEIGHT="64" BASELINE="160 842 780 842">
<Shape><Polygon POINTS="160,802 780,802 780,866 160,866"/></Shape><String CONTENT="وجدت هذه النسخة في خزانة قديمة بين كتب كثيرة"/></TextLine>
<TextLine ID="line_10" HPOS="160" VPOS="866" WIDTH="620" HEIGHT="64" BASELINE="160 906 780 906">
<Shape><Polygon POINTS="160,866 780,866 780,930 160,930"/></Shape><String CONTENT="أكلت الأرضة بعض أوراقها وأصاب الماء أطرافها"/></TextLine>
<TextLine ID="line_11" HPOS="160" VPOS="930" WIDTH="620" HEIGHT="64" BASELINE="160 970 780 970">
<Shape><Polygon POINTS="160,930 780,930 780,994 160,994"/></Shape><String CONTENT="فقابلتها على أصل صحيح وأثبت ما بقي من حروفها"/></TextLine>
<TextLine ID="line_12" HPOS="160" VPOS="994" WIDTH="620" HEIGHT="64" BASELINE="160 1034 780 1034">
<Shape><Polygon POINTS="160,994 780,994 780,1058 160,1058"/></Shape><String CONTENT="وتركت موضع ما ذهب منها بياضا ولم أزد فيه شيئا"/></TextLine>
</TextBlock></PrintSpace></Page></Layout>
</alto>
